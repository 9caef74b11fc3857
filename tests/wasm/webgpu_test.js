import assert from "node:assert/strict";
import { after, mock, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import * as np from "weft";
import { gpu } from "./dawn.js";
import { testLoopExamples } from "./loop_examples.js";
import { assertArrives, assertClose, assertHolds, assertRejects, assertThrows } from "./support.js";
import { testWorkedExamples } from "./worked_examples.js";

const MiB = 1 << 20;
const COPY_TO_AND_MAP = 0x9;
const floats = (count) => np.arange(count, { dtype: np.float32 });

const unhandled = [];

/** A device with the default limits, as an application asks for it. */
async function newDevice() {
  const device = await (await gpu.requestAdapter()).requestDevice();
  device.onuncapturederror = (event) => unhandled.push(event.error.message);
  return device;
}

const device = await newDevice();
np.set_context({ device: await np.webgpu({ device }) });

after(() => assert.deepEqual(unhandled, []));

testWorkedExamples();
testLoopExamples();

test("while_loop needs max_steps, and host_function is refused", async () => {
  const double = (x) =>
    np.while_loop(
      (y) => y.less(9),
      (y) => y.multiply(2),
      x,
    );
  const onHost = np.host_function((x, k) => x.item() * k, { shape: [] });
  for (const wrap of [(fn) => fn, np.jit]) {
    assertThrows(() => wrap(double)(np.array(1)), np.DeviceError, /max_steps/);
    assertThrows(() => wrap(onHost)(np.array(1), 2), np.DeviceError, /^host_function: /);
  }
  await assertArrives(floats(2).add(1), [1, 2]);
});

test("a loop of thousands of steps with a branch in it never has to wait", async () => {
  const xs = floats(2000);
  const step = (sum, x) => [np.cond(x.remainder(2).equal(0), np.add, np.subtract, sum, x), sum];
  const total = (all) => np.scan(step, 0, all)[0];
  await assertArrives(total(xs), -1000);
  const signs = Array.from({ length: 2000 }, (_, i) => (i % 2 === 0 ? 1 : -1));
  await assertArrives(np.jit(np.grad(total))(xs), signs);
});

test("a number in a loop or a branch goes to the device of the arrays beside it", async () => {
  const { device } = np.get_context();
  const xs = floats(4);
  const total = (start) => np.scan((sum, x) => [sum.add(x), 1], start, xs);
  let results;
  np.set_context({ device: "CPU" });
  try {
    results = [
      ...total(10),
      ...np.jit(total)(10),
      np.cond(
        xs.any(),
        () => 1,
        () => 2,
      ),
    ];
  } finally {
    np.set_context({ device });
  }
  const ones = [1, 1, 1, 1];
  for (const [i, expected] of [16, ones, 16, ones, 1].entries()) {
    await assertArrives(results[i], expected);
  }
});

test("a device keeps its name, and `to` is all that moves work there", async () => {
  const name = await np.webgpu({ gpu });
  assert.equal(await np.webgpu({ gpu }), name);
  assert.equal(await np.webgpu({ device }), np.get_context().device);
  const x = np.array([[1, 2]]);
  const host = await x.to_cpu();
  const product = np.matmul(host.to(name), host.T.to(name));
  assert.equal(product.device, name);
  assertHolds(await product.to_cpu(), [[5]]);
  assertThrows(() => product.add(x), np.DeviceError);
});

test("with no adapter the reason is given, and the CPU works on", async () => {
  await assertRejects(np.webgpu(), np.DeviceError, /navigator\.gpu/);
  const empty = { requestAdapter: async () => null };
  await assertRejects(np.webgpu({ gpu: empty }), np.DeviceError, /no adapter/);
  assertHolds((await np.ones(1).to_cpu()).add(1), [2]);
});

test("whatever would wait says what to await, and float64 is refused", async () => {
  const x = floats(4).add(1);
  const waiting = [
    () => x.item(0),
    () => x.tolist(),
    () => `${x}`,
    () => x.to("CPU"),
    () => np.savez({ x }),
    () => np.unique(x),
    () => x.get(x.greater(2)),
    () => np.linalg.eigvalsh(x.reshape([2, 2])),
  ];
  for (const use of waiting) assertThrows(use, np.DeviceError, /await x\.to_cpu\(\)/);
  assertThrows(() => x.astype(np.float64), np.DTypeError, /has no float64/);
  assertThrows(() => x.view(np.float64), np.DTypeError, /has no float64/);
  assert.equal(inspect(x), "Array[4] WebGPU");
  assert.match(await np.summary_async(x), /^Array\[4\] x∈\[1.000, 4.000\] μ=2.500 .* WebGPU \[/);
});

test("counts that are given as numbers need no wait", async () => {
  const x = floats(2).add(1);
  await assertArrives(np.pad(x, [[1, 2]], "maximum", { stat_length: 1 }), [1, 1, 2, 2, 2]);
  await assertArrives(np.repeat(x, [1, 2]), [1, 2, 2]);
});

test("a lone number can be viewed as bytes", async () => {
  await assertArrives(np.atleast_1d(np.array(1)).view(np.uint8), [0, 0, 0x80, 0x3f]);
});

test("int64 is exact past 2^53", async () => {
  const x = np
    .array([2n ** 53n + 1n, -(2n ** 40n)])
    .multiply(3)
    .floor_divide(2);
  const expected = BigInt64Array.of((3n * (2n ** 53n + 1n)) / 2n, -3n * 2n ** 39n);
  assert.deepEqual(await x.data(), expected);
});

test("more workgroups than one dimension holds", async () => {
  using x = np.scope(() => np.arange(2 ** 24 + 5).add(1));
  const values = await x.data();
  assert.equal(values.length, 2 ** 24 + 5);
  assert.ok(values.every((value, i) => value === i + 1));
});

test("more arrays than a shader can bind", async () => {
  const arrays = Array.from({ length: 40 }, (_, k) => np.array([k + 1, k + 1]));
  const total = np.jit((...all) => all.reduce((sum, x) => sum.add(x)));
  await assertArrives(total(...arrays), [820, 820], "float32");
});

test("an array past the binding size is an error that names the limit", async () => {
  const triple = async () =>
    np
      .ones(2 ** 25 + 1024)
      .multiply(3)
      .data();
  await assertRejects(triple(), np.ValueError, new RegExp(`${128 * MiB}`));
});

test("views start anywhere", async () => {
  const x = floats(20);
  await assertArrives(x.get(np.slice(3, null)).get([0, 2, 16]), [3, 5, 19]);
  await assertArrives(x.get(np.slice(1, 4)).add(x.get(np.slice(6, 9))), [7, 9, 11]);
  await assertArrives(x.astype(np.uint8).get(np.slice(5, 8)), [5, 6, 7]);
});

test("a write may read the array that it changes", async () => {
  const x = floats(6);
  x.set(np.slice(1, null), x.get(np.slice(-1)));
  await assertArrives(x, [0, 0, 1, 2, 3, 4]);
});

test("NaN is found, and tanh saturates", async () => {
  const x = np.array([NaN, 2, Infinity, NaN]);
  const fill = (a) => np.where(np.isnan(a), -1, a);
  for (const f of [fill, np.jit(fill)]) await assertArrives(f(x), [-1, 2, Infinity, -1]);
  await assertArrives(np.tanh([-500, -90, 0, 50, 90, 1e30]), [-1, -1, 0, 1, 1, 1]);
});

test("many sizes leave no memory live and little pooled", async () => {
  const before = np.stats().live_bytes;
  for (let k = 0; k < 2000; k++) {
    using sum = np.scope(() => {
      const ones = np.ones(100000 + 37 * k).copy();
      np.eval(ones);
      return ones.sum();
    });
    assert.deepEqual(await sum.data(), Float32Array.of(100000 + 37 * k));
  }
  assert.ok(np.stats().live_bytes <= before);
  assert.ok(np.stats().pooled_bytes < 512 * MiB);
});

test("a chain is one dispatch, and another size compiles nothing", () => {
  const counts = (size) => {
    const [a, b] = [np.rand([size]), np.rand([size])];
    np.eval(a, b);
    np.reset_stats();
    np.eval(np.scope(() => a.multiply(b).add(a).subtract(b).exp().negative()));
    const { kernels, compilations, transfers } = np.stats();
    return { kernels, compilations, transfers };
  };
  counts(4096);
  assert.deepEqual(counts(8192), { kernels: 1, compilations: 0, transfers: 0 });
});

test("a bad index is reported by the first read, and spoils nothing else", async () => {
  const x = floats(4);
  const outside = np.take(x, np.arange(2).add(3));
  await assertRejects(outside.add(1).data(), np.IndexError, /take/);
  await assertArrives(x.add(1), [1, 2, 3, 4]);
});

test("an empty slice reports a bad index in the array that it was cut from", async () => {
  const nothingOf = (at) => np.take(floats(4), at).get(np.slice(0));
  await assertRejects(nothingOf([1, 4]).data(), np.IndexError, /take/);
  await assertArrives(nothingOf([1, 3]), []);
});

test("a bad index that picks no element is reported by the next read", async () => {
  await assertRejects(np.zeros([3, 0]).get([5]).sum().data(), np.IndexError, /5/);
  await assertArrives(np.zeros([3, 0]).get([2]).sum(), 0);
});

test("a negative integer power and a bad index under jit are reported too", async () => {
  const exponents = np.arange(2).subtract(1);
  await assertRejects(np.power(2, exponents).data(), np.ValueError, /^power: .*negative integer/);
  const pick = np.jit((x, at) => np.take(x, at).sum());
  await assertRejects(pick(floats(4), np.arange(2).add(3)).data(), np.IndexError, /^take: /);
  await assertArrives(pick(floats(4), np.arange(2).add(2)), 5);
});

test("whole numbers, draws under vmap and piecewise work under jit", async () => {
  const times = np.jit((x, n) => x.multiply(n));
  for (const n of [3, 20240101]) await assertArrives(times(np.arange(2), n), [0, n], "int32");
  const drawn = await np
    .jit(np.vmap((x) => np.rand([]).add(x)))(np.zeros(4))
    .data();
  assert.equal(new Set(drawn).size, 4);
  const where = (piece) => np.jit((x) => np.piecewise(x, [x.greater(0)], [piece]));
  await assertArrives(where((v) => v.multiply(2))(np.array([-1, 3])), [0, 6]);
  assertThrows(() => where((v) => v.divide(v.size))(np.array([-1, 3])), np.TraceError);
});

test("a jitted step trains", async () => {
  const x = new np.random.Generator(0).normal([64, 2]);
  const y = np.matmul(x, [2, -3]);
  const sgd = new np.nn.Sgd({ learning_rate: 0.25 });
  const slope = np.grad((w) => np.matmul(x, w).subtract(y).square().mean());
  const step = np.jit((w) => sgd.update(w, slope(w)));
  let w = np.zeros(2);
  for (let i = 0; i < 60; i++) w = np.scope(() => step(w));
  assertClose(await w.to_cpu(), [2, -3], 1e-4);
});

function onCpu(body) {
  const context = np.get_context();
  np.set_context({ device: "CPU" });
  try {
    return body();
  } finally {
    np.set_context(context);
  }
}

test("a generator draws on one device after another, plain and jitted", async () => {
  const [mixed, plain] = [new np.random.Generator(5), new np.random.Generator(5)];
  const drawn = [mixed.uniform([2]), np.jit(() => mixed.uniform([2]))()];
  drawn.push(onCpu(() => mixed.uniform([2])));
  for (const array of drawn) {
    assertHolds(await array.to_cpu(), onCpu(() => plain.uniform([2])).tolist());
  }
});

test("transforms take plain numbers, beside arrays or alone", async () => {
  await assertArrives(np.jvp((a, b) => a.multiply(b), [2, 5], [1, 0])[1], 5);
  await assertArrives(np.vjp((a) => a.square(), 3)[1](2)[0], 12);
  const w = floats(2);
  const slopes = onCpu(() => np.grad(({ w, b }) => w.add(b).sum())({ w, b: 0 }));
  await assertArrives(slopes.b, 2);
  await assertArrives(np.array(Float64Array.of(1, 2), np.float32), [1, 2], "float32");
});

test("an optimizer resumes from the CPU's checkpoint, and still knows its rate", async () => {
  const options = { learning_rate: 0.25, momentum: 0.5 };
  const checkpoint = onCpu(() => {
    const sgd = new np.nn.Sgd(options);
    sgd.update({ w: np.array([4]) }, { w: np.array([8]) });
    return np.savez(sgd.state());
  });
  const sgd = new np.nn.Sgd({ ...options, learning_rate: 1 });
  sgd.load_state(np.load_npz(checkpoint));
  await assertArrives(sgd.update({ w: np.array([2]) }, { w: np.array([4]) }).w, [0]);
  assert.equal(sgd.learning_rate(), 0.25);

  const unused = new np.nn.Sgd(options);
  assertHolds(
    onCpu(() => unused.update(np.array([1]), np.array([4]))),
    [0],
  );
});

test("a shared buffer outlasts garbage collection", async () => {
  const { buffer } = await np.share(floats(1000).add(1));
  globalThis.gc();
  await setTimeout(10);
  using next = await np.share(floats(1000).add(2));
  assert.notEqual(next.buffer, buffer);
});

test("an application reads a shared buffer with its own commands", async () => {
  const x = floats(6).reshape([2, 3]).T.multiply(2);
  using shared = await np.share(x);
  x.set([0, 0], -1);
  np.eval(x);
  assert.equal(shared.device, device);
  const target = device.createBuffer({ size: shared.size, usage: COPY_TO_AND_MAP });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(shared.buffer, shared.offset, target, 0, shared.size);
  device.queue.submit([encoder.finish()]);
  await target.mapAsync(1);
  assert.deepEqual([...new Float32Array(target.getMappedRange())], [0, 6, 2, 8, 4, 10]);

  assert.equal((await np.share(np.zeros(0))).buffer, null);
  await assertRejects(np.share(await x.to_cpu()), np.DeviceError, /^share: /);
});

test("work that ran out of memory is an error, never zeros", async () => {
  const own = await newDevice();
  const name = await np.webgpu({ device: own });
  const x = (await floats(3).to_cpu()).to(name);
  await x.data();

  const { popErrorScope } = own;
  own.popErrorScope = () => popErrorScope.call(own).then(() => ({ message: "out of memory" }));
  const spoilt = x.add(1);
  await assertRejects(spoilt.data(), np.MemoryError, /ran out of memory/);
  own.popErrorScope = popErrorScope;

  await assertRejects(spoilt.multiply(2).data(), np.MemoryError);
  assert.deepEqual(await x.add(1).data(), Float32Array.of(1, 2, 3));
});

test("a lost device fails every use, and another can be opened", async () => {
  const name = await np.webgpu({ gpu });
  const host = await floats(3).to_cpu();
  const x = host.to(name);
  const { device: own } = await np.share(x);
  const reading = x.add(1).data();
  own.destroy();
  await assertRejects(reading, np.DeviceError, /lost/);
  await own.lost;
  await assertRejects((async () => x.add(2).data())(), np.DeviceError, /lost/);
  x.dispose();
  await assertRejects(np.webgpu({ device: own }), np.DeviceError, /lost/);

  const next = await np.webgpu({ gpu });
  assert.notEqual(next, name);
  assert.deepEqual(await host.to(next).add(1).data(), Float32Array.of(1, 2, 3));
});

test("work that a watchdog would stop is cut into batches", async () => {
  const x = (await np.ones([2048, 2048]).to_cpu()).to(await np.webgpu({ gpu }));
  const { device: own } = await np.share(x);
  // Nothing is run, since that would take a software device minutes.
  const submissions = mock.method(own.queue, "submit", () => {});
  np.eval(np.matmul(np.broadcast_to(x, [8, 2048, 2048]), x));
  const count = submissions.mock.callCount();
  await Promise.resolve();
  submissions.mock.restore();
  assert.ok(count >= 3, `${count} submissions for 2^36 multiply-adds`);
});

test("a device that is destroyed at any point of a read fails it as lost", async () => {
  const host = await floats(3).to_cpu();
  const afterMapping = (own, pop) => async () => {
    const error = await pop();
    await own.queue.onSubmittedWorkDone();
    await setTimeout(50);
    own.destroy();
    return error;
  };
  const refusing = (own, pop) => async () => {
    await pop();
    own.destroy();
    throw new Error("the scope is gone");
  };
  for (const sabotage of [afterMapping, refusing]) {
    const x = host.to(await np.webgpu({ gpu }));
    const { device: own } = await np.share(x);
    own.popErrorScope = sabotage(own, own.popErrorScope.bind(own));
    const readings = [x.add(1).data(), x.add(2).data()];
    await Promise.all(readings.map((reading) => assertRejects(reading, np.DeviceError, /lost/)));
    await own.lost;
  }
});

test("jit keeps a long number that it returns, and refuses to round a list of them", () => {
  const f = np.jit(({ id, w }) => ({ id, w: w.add(1) }));
  for (const id of [20240101, 20240103]) assertHolds(f({ id, w: np.ones(1) }).id, id, "float64");
  assertThrows(() => np.jit((list) => np.sort(list))([20240103, 20240101]), np.DTypeError, /dtype/);
});

test("explain shows the plan for the device", () => {
  const text = np.explain((x, k) => x.multiply(k).exp(), floats(1000), 0.5);
  assert.match(text, /^kernel 1 on WebGPU: reads 4\.0 kB, writes 4\.0 kB\n {2}from multiply, exp/);
});

test("a profile has calls and bytes for the device, and times only for the CPU", async () => {
  const x = floats(1000);
  const host = await x.to_cpu();
  using profile = new np.Profile();
  for (const array of [x, x, host]) np.eval(np.exp(array));
  const text = `${profile}`;
  assert.match(text, /^3 kernels, reading and writing 24\.0 kB\nno time is known for 2 of them/);
  assert.match(text, /\d +100\.0% +1 +8\.0 kB {2}exp\n +- +- +2 +16\.0 kB {2}exp on WebGPU\n/);
  const events = JSON.parse(profile.trace()).traceEvents;
  assert.deepEqual(
    events.map((event) => `${event.ph} ${"dur" in event}`),
    ["i false", "i false", "X true"],
  );
});

test("debug_print says what to await, and still prints an array on the CPU", async (t) => {
  const x = floats(3);
  const show = (a) => np.debug_print("x", a);
  for (const fn of [show, np.jit(show), np.vmap(show)]) {
    assertThrows(() => fn(x), np.DeviceError, /^debug_print: .*summary_async/);
  }
  const host = await x.to_cpu();
  const log = t.mock.method(console, "log", () => {});
  show(host);
  assert.deepEqual(log.mock.calls[0].arguments, [`x: ${np.summary(host)}`]);
});
