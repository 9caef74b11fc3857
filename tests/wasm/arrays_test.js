import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as np from "weft";
import { assertHolds, assertThrows } from "./support.js";

const range = (...shape) => np.arange(shape.reduce((a, b) => a * b)).reshape(shape);

test("a list of whole numbers that float32 would round is float64, or follows the call", () => {
  const dates = [20240101, 20240102, 20240103, 20240104];
  assertHolds(np.unique(dates), dates, "float64");
  assertHolds(np.array([20240101, Number.NaN]), [20240101, Number.NaN], "float64");
  assert.equal(np.array([20240101, 0.5]).dtype, "float32");
  assert.equal(np.array(20240101).dtype, "float32");
  assert.equal(np.ones(4).multiply(dates).dtype, "float32");
  const ids = np.array([20240101, 20240103, 20240104], np.int32);
  assertHolds(np.isin(ids, [20240104]), [false, false, true]);
  assertHolds(np.isin(ids, [20240103]), [false, true, false]);
  assertHolds(np.append(np.array([17e8], np.float64), 17e8 + 1), [17e8, 17e8 + 1], "float64");
  assertHolds(np.equal(np.array([0.1], np.float64), [0.1]), [true]);
  const less = np.jit((x, r) => x.subtract(np.abs(r)));
  assertHolds(less(np.array([17e8], np.float64), 17e8 + 0.5), [-0.5], "float64");
});

test("a number widens 8- and 16-bit integers in arithmetic, and a BigInt does not", () => {
  const pixel = np.array(Uint8ClampedArray.of(200));
  assertHolds(pixel.multiply(2).clip(0, 255), [255], "int32");
  assertHolds(np.subtract(100, pixel), [-100], "int32");
  assertHolds(np.add({ x1: pixel, x2: 100 }), [300], "int32");
  assertHolds(np.array([300], np.int16).power(2), [90000], "int32");
  assertHolds(np.jit((x, n) => x.multiply(n))(pixel, 2), [400], "int32");
  assertHolds(pixel.multiply(2n), [144], "uint8");
  assertHolds(pixel.multiply(2, { dtype: "uint8" }), [144], "uint8");
  assertHolds(pixel.floor_divide(2), [100], "uint8");
  assert.throws(() => np.sum(np.square(np.arange(100000))), /int32.*astype\(int64\)/);
});

test("a list of numbers is float32 unless a dtype or an index position says otherwise", () => {
  assertHolds(np.array([1, 2]), [1, 2], "float32");
  assertHolds(np.array(3), 3, "float32");
  assertHolds(np.add([1, 2], 1), [2, 3], "float32");
  assertHolds(np.array([2 ** 40 + 1], np.int64), [2 ** 40 + 1], "int64");
  assertHolds(np.add([1, 2], [3, 4], { dtype: "int8" }), [4, 6], "int8");
  assertHolds(np.arange(3).add(1), [1, 2, 3], "int32");
  assertHolds(np.arange(2).add(0.5), [0.5, 1.5], "float32");
  assertHolds(np.take([5, 6, 7], [2, 0]), [7, 5], "float32");
  assertHolds(np.repeat([5, 6], [1, 2]), [5, 6, 6]);
  assertHolds(np.bincount([0, 2, 2]), [1, 0, 2]);
  assertHolds(np.pad([1], [[1, 2]]), [0, 1, 0, 0]);
  assertHolds(
    np.choose(
      [1, 0],
      [
        [1, 2],
        [3, 4],
      ],
    ),
    [3, 2],
  );
  assertHolds(np.nn.one_hot([1], 2), [[0, 1]]);
  assert.deepEqual(
    np.split(np.arange(4), [1, 3]).map((part) => part.size),
    [1, 2, 1],
  );
  assert.deepEqual(np.histogram2d([0, 1], [0, 1], [2, 3]).hist.shape, [2, 3]);
});

test("every typed array is copied in, and data() copies out", async () => {
  for (const [Type, dtype, Out = Type] of [
    [Int8Array, "int8"],
    [Int16Array, "int16"],
    [Int32Array, "int32"],
    [BigInt64Array, "int64"],
    [Uint8Array, "uint8"],
    [Uint8ClampedArray, "uint8", Uint8Array],
    [Uint16Array, "uint16"],
    [Uint32Array, "uint32"],
    [BigUint64Array, "uint64"],
    [Float32Array, "float32"],
    [Float64Array, "float64"],
  ]) {
    const given = Type.from(["9", "1", "2", "3", "4"]).subarray(1);
    const array = np.array(given, { shape: [2, 2] });
    given.reverse();
    assertHolds(
      array,
      [
        [1, 2],
        [3, 4],
      ],
      dtype,
    );
    assert.deepEqual(await array.T.data(), Out.from(["1", "3", "2", "4"]));
  }
  assert.deepEqual(await np.array([0.5], np.bfloat16).data(), Float32Array.of(0.5));
});

test("an int64 past 2^53 is an error as a number, and exact in data()", async () => {
  const big = np.array([2n ** 53n + 1n, -(2n ** 63n)]);
  assertThrows(() => big.item(0), np.ValueError, /2\^53/);
  assertThrows(() => big.tolist(), np.ValueError, /2\^53/);
  assert.deepEqual(await big.data(), BigInt64Array.of(2n ** 53n + 1n, -(2n ** 63n)));
  assert.equal(range(2, 3).item(1, 2), 5);
});

test("any parameter may be given by name, and undefined is the default", () => {
  assertHolds(np.sum({ a: range(2, 2), axis: 0 }), [2, 4]);
  assertHolds(range(2, 2).sum(1, { keepdims: true, dtype: undefined }), [[1], [5]]);
  assertHolds(np.linspace(0, 1, undefined, { endpoint: true }).get(-1), 1);
  assertThrows(() => np.sum(range(2), { keepdim: true }), np.ValueError, /did you mean keepdims/);
});

test("several results have names, and destructure", () => {
  const result = np.unique_counts([3, 1, 3]);
  const [values, counts] = result;
  assert.deepEqual({ ...result }, { values, counts });
  assertHolds(counts, [1, 2]);
});

test("set changes one array alone, and in place when nothing shares it", () => {
  const x = range(2, 3);
  const row = x.get(0);
  assertHolds(x.set([0, 1], 9).set(x.greater(4), 0), [
    [0, 0, 2],
    [3, 4, 0],
  ]);
  assertHolds(row, [0, 1, 2]);
  assertHolds(x.get(np.ellipsis, [2, 0], np.newaxis).get(1), [[0], [3]]);

  const large = np.arange(1 << 16).set(0, 1);
  np.reset_stats();
  for (let i = 0; i < 100; i++) large.set(i, 7);
  assert.ok(np.stats().allocated_bytes < 1 << 16);
});

test("for...of gives the slices along the first axis", () => {
  const rows = [];
  for (const row of range(2, 2)) rows.push(row.tolist());
  assert.deepEqual(rows, [
    [0, 1],
    [2, 3],
  ]);
  assertThrows(() => [...np.array(1)], np.DTypeError, /0-d/);
});

test("errors keep the class and message that C++ gave them", () => {
  const message = /^matmul: shapes \(2, 3\) and \(4, 5\) do not align: 3 != 4$/;
  assertThrows(() => np.matmul(range(2, 3), range(4, 5)), np.ShapeError, message);
  assertThrows(() => range(2).get(2), np.IndexError);
  assertThrows(() => range(2).get(0.5), np.IndexError);
  assertThrows(() => range(2).astype("float33"), np.DTypeError);
  assertThrows(() => range(2).to("Ascend"), np.DeviceError, /CPU/);
  assertThrows(() => np.sum(new Date()), np.DTypeError, /^sum: /);
  assert.ok(new np.IoError() instanceof np.Error && new np.Error() instanceof Error);
});

test("operators throw, and console.log shows the summary", () => {
  const x = np.array([1, 2, 3]);
  assertThrows(() => x + 1, TypeError, /x.add/);
  assert.equal(inspect(x), "Array[3] x∈[1.000, 3.000] μ=2.000 σ=1.000 CPU [1.000, 2.000, 3.000]");
  assert.equal(JSON.stringify({ x }), '{"x":[1,2,3]}');
});

test("lists nest at most 64 deep, so one that contains itself is refused", () => {
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
  const loop = [];
  loop.push(loop);
  assert.equal(np.array(nested(64)).ndim, 64);
  for (const list of [nested(65), loop]) assertThrows(() => np.array(list), np.ValueError, /64/);
  assertThrows(() => np.grad((x) => x)(loop), np.ValueError, /64/);
});

test("a generator has NumPy's distributions, and spawns others", () => {
  const rng = new np.random.Generator(1);
  assertHolds(rng.multinomial([1], { n: 7, pvals: [0, 1, 0] }), [[0, 7, 0]]);
  assertHolds(rng.binomial([2], { n: [2 ** 24 + 1, 3], p: 1 }), [2 ** 24 + 1, 3]);
  assert.ok(Math.abs(rng.gamma([10000], { shape: 2, scale: 3 }).mean().item() - 6) < 0.25);
  assertThrows(() => rng.gamma([2]), np.ValueError, /shape/);

  const draws = (parent) => parent.spawn(2).map((child) => child.random([]).item());
  const [first, second] = draws(new np.random.Generator(1));
  assert.notEqual(first, second);
  assert.deepEqual(draws(new np.random.Generator(1)), [first, second]);
});

test("a generator repeats from its seed or its state", () => {
  const rng = new np.random.Generator(42);
  const state = rng.state();
  const draw = () => [rng.normal([2], { scale: 2 }), rng.integers(0, 10, [3]), rng.permutation(4)];
  const first = JSON.stringify(draw());
  assert.notEqual(JSON.stringify(draw()), first);
  rng.load_state(state);
  assert.equal(JSON.stringify(draw()), first);
  assertHolds(rng.choice([4, 5], [2], { p: [0, 1] }), [5, 5]);

  const seeded = (seed) => {
    np.random.seed(seed);
    return np.rand([3]).tolist();
  };
  assert.deepEqual(seeded(7), new np.random.Generator(7n).uniform([3]).tolist());
  assertThrows(() => seeded(-1), np.ValueError);
});

test("pictures are RGBA pixels, and a plot is SVG", () => {
  const image = np.rgb([[[1, 0]], [[0, 1]], [[0, 0]]], { gutter_px: 0, frame_px: 0 });
  assert.deepEqual([image.width, image.height], [2, 1]);
  assert.deepEqual(image.data, Uint8ClampedArray.of(255, 0, 0, 255, 0, 255, 0, 255));
  const marked = np.chans([[np.nan]], { gutter_px: 0, frame_px: 0, cm_nan: "102030" });
  assert.deepEqual(marked.data, Uint8ClampedArray.of(0x10, 0x20, 0x30, 255));
  assert.match(np.plt(np.randn([99]), { width: 640 }), /^<svg [^>]*width="640"/);
  assertThrows(() => np.plt([1], { widht: 1 }), np.ValueError, /^plt: .*did you mean width/);
});
