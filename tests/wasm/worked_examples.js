// Examples that hold on every device. They run on that of the context.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";
import { assertArrives, assertClose, fetched } from "./support.js";

const range = (...shape) => np.arange(shape.reduce((a, b) => a * b)).reshape(shape);
const floats = (...shape) => range(...shape).astype(np.float32);
const ints = (list) => np.array(list, np.int32);
const filled = (rows, columns) => rows.map((value) => Array(columns).fill(value));

const PRINTED = [
  [() => np.array([1, 2, 3], np.float32), "[1. 2. 3.]", "float32"],
  [() => np.arange(0, 5, 1), "[0 1 2 3 4]", "int32"],
  [() => np.tri(3, 3, 1), "[[1. 1. 0.]\n [1. 1. 1.]\n [1. 1. 1.]]", "float32"],
  [() => np.transpose(range(5, 2)), "[[0 2 4 6 8]\n [1 3 5 7 9]]", "int32"],
  [() => np.split(np.arange(9), 3)[1], "[3 4 5]", "int32"],
  [() => np.concatenate([range(5), np.arange(10, 15)]), "[ 0  1  2  3  4 10 11 12 13 14]", "int32"],
  [() => np.less(range(5), np.arange(0, 10, 2)), "[False  True  True  True  True]", "bool"],
  [
    () => np.full([3, 2], ints([1, 2])).add(np.full([3, 2], ints([3, 4]))),
    "[[4 6]\n [4 6]\n [4 6]]",
    "int32",
  ],
  [
    () => np.matmul(floats(2, 3), floats(3, 4)),
    "[[20. 23. 26. 29.]\n [56. 68. 80. 92.]]",
    "float32",
  ],
  [() => np.mean(floats(6)), "2.5", "float32"],
];

export function testWorkedExamples() {
  test("the worked examples print as NumPy prints them, plain and jitted", async () => {
    for (const wrap of [(fn) => fn, np.jit]) {
      for (const [make, printed, dtype] of PRINTED) {
        const array = await fetched(wrap(make)());
        assert.deepEqual([`${array}`, array.dtype], [printed, dtype]);
      }
      const powers = await fetched(wrap(np.exp)(floats(5)));
      assertClose(powers, [0, 1, 2, 3, 4].map(Math.exp), 4 * 2 ** -23);
    }
    assert.deepEqual(np.swapaxes(np.ones([1, 2, 3]), 0, 1).shape, [2, 1, 3]);
  });

  test("the three-layer network has its worked values and gradients, plain and jitted", async () => {
    const x = floats(2, 4);
    const sizes = [
      [4, 8],
      [8, 16],
      [16, 4],
    ];
    const layers = sizes.map((shape) => ({ w: np.ones(shape), b: np.zeros(shape[1]) }));
    const forward = (input, all) => all.reduce((h, { w, b }) => np.dot(h, w).add(b), input);
    const gradients = np.grad((...args) => np.sum(forward(...args)), { argnums: [0, 1] });
    for (const wrap of [(fn) => fn, np.jit]) {
      await assertArrives(wrap(forward)(x, layers), filled([768, 2816], 4));
      const [dx, [first, ...rest]] = wrap(gradients)(x, layers);
      await assertArrives(dx, filled([512, 512], 4));
      await assertArrives(first.w, filled([256, 384, 512, 640], 8));
      const others = [first.b, ...rest.flatMap(({ w, b }) => [w, b])];
      assert.deepEqual(
        await Promise.all(others.map(async (g) => np.unique(await fetched(g)).item())),
        [128, 112, 8, 224, 2],
      );
    }
  });

  test("the worked computation graph has its nodes, gradients and drawing", async () => {
    const v = np.variable([2, -3, 4], "v");
    const s = v.add(np.constant([1, 2, 4], "c"));
    const sum = np.node(s);
    await assertArrives(sum.value(), [3, -1, 8]);
    assert.deepEqual([sum.kind(), sum.op()], ["operation", "add"]);
    assert.deepEqual(
      sum.operands().map((node) => node.name()),
      ["v", "c"],
    );
    assert.ok(sum.operands()[0].equals(np.node(v)) && !sum.equals(np.node(v)));

    const y = np.named(np.mean(np.reshape(np.power(s, 10), [1, 3, 1])), "y");
    assertClose(await fetched(y), 357933624.67);
    assert.equal(np.nodes(y).length, 7);
    assert.equal(np.node(np.sum(s, 0)).attributes().axis, "0");
    assert.match(np.to_dot(y), /rankdir=LR.*lightblue.*orange.*#d5a6f9/s);
    await assertArrives(np.gradients(np.where(v.greater(0), v, 0), [v])[0], [1, 0, 1]);
  });

  test("add_at, min_at and max_at count every duplicate", async () => {
    const at = Array.from({ length: 1000 }, (_, i) => (i * i) % 7);
    const values = at.map((_, i) => ((i * 37) % 23) - 9);
    const combiners = { add_at: (a, b) => a + b, min_at: Math.min, max_at: Math.max };
    for (const [method, combine] of Object.entries(combiners)) {
      const expected = Array(7).fill(3);
      for (const [i, place] of at.entries()) expected[place] = combine(expected[place], values[i]);
      for (const dtype of ["float32", "int32", "int64"]) {
        const start = np.full([7], 3, dtype);
        const fromArrays = (x, i) => np.copy(x)[method](i, np.array(values, dtype));
        await assertArrives(fromArrays(start, ints(at)), expected, dtype);
        await assertArrives(np.jit(fromArrays)(start, ints(at)), expected, dtype);
        await assertArrives(start[method]([at], values), expected, dtype);
      }
    }
  });

  test("add_at and max_at work in a loop, and have gradients", async () => {
    const count = (counts, bin) => [counts.add_at(bin, 1), null];
    await assertArrives(np.scan(count, ints([0, 0, 0]), ints([2, 0, 2, 2]))[0], [1, 0, 3], "int32");
    const weighted = (method) => (values) =>
      np.dot(np.zeros(3)[method]([[2, 0, 2]], values), [1, 10, 100]);
    await assertArrives(np.grad(weighted("add_at"))(np.array([4, 5, 6])), [100, 1, 100]);
    await assertArrives(np.grad(weighted("max_at"))(np.array([4, 5, 6])), [0, 1, 100]);
  });

  test("softmax_cross_entropy has no epsilon", async () => {
    const loss = (logits) => np.nn.softmax_cross_entropy(logits, [1]);
    const [value, gradient] = np.value_and_grad(loss)(np.array([[1000, 0]]));
    await assertArrives(value, 1000);
    await assertArrives(gradient, [[1, -1]]);
  });
}
