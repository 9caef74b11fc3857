// Times weft beside its peers in one process, and prints the table.
//
// Usage: benchmark.js PEERS, the package.json beside their node_modules.

import assert from "node:assert/strict";
import { realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";

for (const name of ["@jax-js", "@tensorflow", "numpy-ts"]) {
  const installed = join(dirname(realpathSync(process.argv[2])), "node_modules", name);
  symlinkSync(installed, new URL(`node_modules/${name}`, import.meta.url));
}

const started = performance.now();
const np = await import("weft");
console.log(`weft is ready ${(performance.now() - started).toFixed(0)} ms after its import.\n`);

const jax = await import("@jax-js/jax");
const tf = (await import("@tensorflow/tfjs-core")).default;
const nt = await import("numpy-ts");
await import("@tensorflow/tfjs-backend-wasm");
await tf.setBackend("wasm");
await jax.init("wasm");
jax.defaultDevice("wasm");

const M = 1 << 20;
const ROWS = {
  add_16: { shape: [16], operands: 2, target: 0.5 },
  chain_4M: { shape: [4 * M], operands: 3, target: 0.8 },
  exp_1M: { shape: [M], operands: 1, target: 0.8 },
  sum_4M: { shape: [4 * M], operands: 1, target: 0.95 },
  matmul_1024: { shape: [1024, 1024], operands: 2, target: 1.5 },
};

// `run` gives a computed result, which `free` frees, and leaves nothing else behind.
const LIBRARIES = {
  weft: {
    make: (values, shape) => np.array(values, { shape }),
    run: (work, inputs) =>
      np.scope(() => {
        const result = work(...inputs);
        if (inputs[0].size > 16) np.eval(result);
        return result;
      }),
    read: (result) => result.data(),
    free: (result) => result.dispose(),
    add_16: (a, b) => np.add(a, b),
    chain_4M: (a, b, c) => a.multiply(b).add(c.multiply(a)).subtract(b.multiply(2)),
    exp_1M: (x) => np.exp(x),
    sum_4M: (x) => np.sum(x),
    matmul_1024: (a, b) => np.matmul(a, b),
  },
  "jax-js (jit)": {
    make: (values, shape) => jax.numpy.array(values, { shape }),
    run: (work, inputs) => work(...inputs.map((input) => input.ref)).blockUntilReady(),
    read: (result) => result.ref.data(),
    free: (result) => result.dispose(),
    add_16: jax.jit((a, b) => a.add(b)),
    chain_4M: jax.jit((a, b, c) => a.ref.mul(b.ref).add(c.mul(a)).sub(b.mul(2))),
    exp_1M: jax.jit((x) => jax.numpy.exp(x)),
    sum_4M: jax.jit((x) => x.sum()),
    matmul_1024: jax.jit((a, b) => jax.numpy.matmul(a, b)),
  },
  tfjs: {
    make: (values, shape) => tf.tensor(values, shape),
    run: (work, inputs) => work(...inputs),
    read: (result) => result.data(),
    free: (result) => result.dispose(),
    add_16: (a, b) => tf.add(a, b),
    chain_4M: (a, b, c) => tf.tidy(() => tf.sub(tf.add(tf.mul(a, b), tf.mul(c, a)), tf.mul(b, 2))),
    exp_1M: (x) => tf.exp(x),
    sum_4M: (x) => tf.sum(x),
    matmul_1024: (a, b) => tf.matMul(a, b),
  },
  "numpy-ts": {
    make: (values, shape) => nt.array(Array.from(values), "float32").reshape(...shape),
    run: (work, inputs) => work(...inputs),
    read: (result) => (typeof result === "number" ? [result] : result.data),
    free: (result) => result.dispose?.(),
    add_16: (a, b) => nt.add(a, b),
    chain_4M(a, b, c) {
      const parts = [nt.multiply(a, b), nt.multiply(c, a), nt.multiply(b, 2)];
      parts.push(nt.add(parts[0], parts[1]));
      const result = nt.subtract(parts[3], parts[2]);
      for (const part of parts) part.dispose();
      return result;
    },
    exp_1M: (x) => nt.exp(x),
    sum_4M: (x) => nt.sum(x),
    matmul_1024: (a, b) => nt.matmul(a, b),
  },
};

/** The microseconds that one of `count` calls takes. */
async function time(library, work, inputs, count) {
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    const result = library.run(work, inputs);
    library.free(result instanceof Promise ? await result : result);
  }
  return ((performance.now() - start) * 1000) / count;
}

async function measure(row, { shape, operands }) {
  const size = shape.reduce((product, extent) => product * extent);
  const data = Array.from({ length: operands }, (_, k) =>
    Float32Array.from({ length: size }, (_, i) => ((i * (37 + 2 * k)) % 101) / 101),
  );
  const sides = Object.entries(LIBRARIES).map(([name, library]) => {
    return { name, library, inputs: data.map((values) => library.make(values, shape)), times: [] };
  });

  let expected;
  for (const { name, library, inputs } of sides) {
    const result = await library.run(library[row], inputs);
    const values = Array.from((await library.read(result)).slice(0, 1000));
    library.free(result);
    expected ??= values;
    // Wide enough for a sum that keeps one running float32.
    const close = values.every((x, i) => Math.abs(x - expected[i]) <= 1e-2 * (1 + Math.abs(x)));
    assert.ok(close && values.length === expected.length, `${name} disagrees on ${row}`);
  }

  // The libraries take turns, so that a change in the machine's speed falls on all of them.
  for (let repeat = 0; repeat < 15; repeat++) {
    for (const { library, inputs, times } of sides) {
      times.push(await time(library, library[row], inputs, size > 16 ? 1 : 5000));
    }
  }
  for (const { library, inputs } of sides) inputs.forEach(library.free);
  return sides.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1]);
}

const shown = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });
const columns = ["row, µs", ...Object.keys(LIBRARIES), "speed-up", "target"];
console.log(`| ${columns.join(" | ")} |\n${"|---".repeat(columns.length)}|`);
for (const [row, plan] of Object.entries(ROWS)) {
  const [own, ...peers] = await measure(row, plan);
  const cells = [own, ...peers, Math.min(...peers) / own, plan.target];
  console.log(`| ${row} | ${cells.map(shown).join(" | ")} |`);
}
process.exit();
