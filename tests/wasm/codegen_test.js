import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";

const SIZE = 300_001;
const values = Float32Array.from({ length: SIZE }, (_, i) => (i % 97) - 40);
const x = np.array(values);

/** Runs until it has earned its code, and gives the first and the last results. */
async function firstAndLast(compute) {
  const first = await compute().data();
  for (let i = 0; i < 60; ++i) await compute().data();
  return [first, await compute().data()];
}

test("a kernel that runs often is generated, and keeps its bits", async () => {
  const before = np.stats().generated_kernels;
  const [first, last] = await firstAndLast(() => np.tanh(x.multiply(0.01)).add(x.multiply(x)));
  assert.ok(np.stats().generated_kernels > before);
  assert.ok(np.stats().code_bytes > 0);
  assert.deepEqual(last, first);
  assert.ok(Math.abs(last[50] - (Math.tanh(0.1) + 100)) < 1e-4);
});

test("a long loop of small steps is a few kernels", async () => {
  const before = np.stats().kernels;
  const last = np.fori_loop(0, 50_000, (_, y) => y.multiply(-1).add(3), np.array([1.5, 2, 7.25]));
  assert.deepEqual([...(await last.data())], [1.5, 2, 7.25]);
  assert.ok(np.stats().kernels - before < 100);
});

test("an error inside generated code is thrown", () => {
  const step = (_, n) => n.add(100_000);
  assert.throws(
    () =>
      np
        .fori_loop(0, 50_000, step, np.zeros([2], "int32"))
        .get(0)
        .item(),
    /overflows int32/,
  );
});

test("where modules are refused, the interpreter goes on", async (context) => {
  const refuse = context.mock.method(WebAssembly, "Module", () => {
    throw new WebAssembly.CompileError("refused");
  });
  const before = np.stats().generated_kernels;
  const [, last] = await firstAndLast(() => np.abs(x.subtract(1)).multiply(x).add(2));
  assert.equal(refuse.mock.callCount(), 1);
  assert.equal(np.stats().generated_kernels, before);
  assert.deepEqual(
    last,
    values.map((value) => Math.abs(value - 1) * value + 2),
  );
});
