import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as np from "weft";
import { assertHolds, assertThrows } from "./support.js";

const floats = (...shape) => np.array(new Float32Array(shape.reduce((a, b) => a * b)), { shape });

/** The lines that `action` gives to `console.log`. */
function logged(context, action) {
  const log = context.mock.method(console, "log", () => new Date());
  try {
    action();
    return log.mock.calls.map((call) => call.arguments.join(" "));
  } finally {
    log.mock.restore();
  }
}

test("explain gives the plan for a tree and a number, and runs none of it", () => {
  const layer = ({ w, b }, x, floor) => np.maximum(np.matmul(x, w).add(b), floor);
  const args = [{ w: floats(64, 500), b: floats(500) }, floats(300, 64), 0.5];
  for (const fn of [layer, np.jit(layer)]) {
    using profile = new np.Profile();
    const text = np.explain(fn, ...args);
    assert.match(text, /from matmul, add, maximum\n {2}matmul of \(300, 64\) and \(64, 500\)/);
    assert.match(text, /of which 600\.0 kB is results\n$/);
    assert.doesNotMatch(`${profile}`, /matmul/);
  }
});

test("explain treats a number as jit does: as an axis, or as something to branch on", () => {
  const x = floats(30, 20);
  const total = (a, axis) => np.sum(a, axis);
  assert.match(np.explain(total, x, 0), /80 B is results/);
  assert.match(np.explain(total, x, 1), /120 B is results/);
  const choose = (a, k) => (k === 0 ? np.exp(a) : np.sin(a));
  assert.match(np.explain(choose, x, 0), /from exp\n/);
  assert.match(np.explain(choose, x, 1), /from sin\n/);
  const scale = (a, k) => k.multiply(a);
  assert.match(np.explain(scale, x, 2), /from multiply\n/);
  const named = (a, name) => ({ cos: np.cos, sin: np.sin })[name](a);
  assert.match(np.explain(named, new Float32Array(9), "cos"), /from cos\n/);
});

test("explain keeps no memory, and leaves the function's state and caches usable", () => {
  const x = floats(1000);
  const step = np.grad((w, k) => np.sum(np.exp(w.multiply(k).add(2))));
  const held = () => [np.stats().live_bytes, np.stats().plan_bytes];
  const before = held();
  np.explain(step, x, 0.5);
  np.explain(step, new Float32Array(1000), 3);
  assertThrows(() => np.explain((a) => a.add(1).reshape([3]), x), np.ShapeError);
  assert.deepEqual(held(), before);

  const rng = new np.random.Generator(7);
  let table;
  const noisy = (a) => {
    table ??= np.array([1, 2]);
    return a.add(table).add(rng.normal([2]));
  };
  np.explain(noisy, floats(2));
  assertHolds(table, [1, 2]);
  assertHolds(rng.normal([2]), new np.random.Generator(7).normal([2]).tolist());
});

test("explain refuses what has no plan", () => {
  const v = np.variable([1, 2]);
  assertThrows(() => np.explain((a) => a.add(v), floats(2)), np.TraceError, /^explain: /);
  assertThrows(() => np.explain((a) => a.item(), floats(1)), np.TraceError);
  assertThrows(() => np.explain(async (a) => a, floats(1)), TypeError, /^explain: .*async/);
});

test("a profile counts calls and bytes until it is stopped, and is read until it is disposed", () => {
  const x = floats(100, 250);
  const profile = new np.Profile();
  for (let i = 0; i < 3; i++) np.eval(np.sort(x));
  profile.stop();
  profile.stop();
  np.eval(np.exp(x));
  assert.match(`${profile}`, /^3 kernels in [\d.]+ ms, reading and writing 600\.0 kB\n/);
  assert.match(`${profile}`, /100\.0% +3 +600\.0 kB {2}sort\n$/);
  assert.equal(inspect(profile), `${profile}`);
  profile.dispose();
  assertThrows(() => profile.trace(), np.ValueError, /freed/);
  assert.equal(inspect(profile), "Profile (disposed)");
});

test("a trace has each kernel in order, in microseconds", () => {
  const x = floats(300, 300);
  const start = performance.now();
  using profile = new np.Profile();
  assert.deepEqual(JSON.parse(profile.trace()), { traceEvents: [] });
  np.eval(np.matmul(x, x));
  np.eval(np.sort(x));
  const elapsed = (performance.now() - start) * 1000;
  const [product, sort, ...others] = JSON.parse(profile.trace()).traceEvents;
  assert.deepEqual([product.ph, sort.ph, sort.args, others], ["X", "X", { bytes: 720000 }, []]);
  assert.match(product.name, /^matmul of .* on CPU/);
  // No processor does 27 million multiplications in 10 microseconds on one thread.
  assert.ok(product.dur > 10 && product.ts + product.dur <= sort.ts + 0.002);
  assert.ok(sort.ts + sort.dur <= elapsed);
});

test("debug_print logs once each time that jit's plan runs, whatever numbers it is given", (t) => {
  const scaled = np.jit((x, k) => {
    np.debug_print("y", x.multiply(k));
    np.debug_print("k", k);
    return x;
  });
  const calls = [2, 3, 3, 0.5];
  const x = np.array([1, 2]);
  const expected = calls.flatMap((k) => [`y: ${np.summary([k, 2 * k])}`, `k: ${np.summary(k)}`]);
  assert.deepEqual(
    logged(t, () => calls.map((k) => scaled(x, k))),
    expected,
  );
  assert.deepEqual(
    logged(t, () => np.explain(scaled, x, 2)),
    [],
  );
});

test("debug_print logs each slice under vmap, and changes no gradient", (t) => {
  const loss = (x) => {
    np.debug_print("μ", x);
    return np.sum(np.square(x));
  };
  const rows = [
    [1, 2],
    [3, 4],
  ];
  const each = np.vmap(np.grad(loss));
  for (const fn of [each, np.jit(each)]) {
    const lines = logged(t, () => assertHolds(fn(np.array(rows)).divide(2), rows));
    assert.deepEqual(
      lines,
      rows.map((row) => `μ: ${np.summary(row)}`),
    );
  }
});

test("an exception from the console reaches the caller, and the plan works on", (t) => {
  const failure = new RangeError("closed");
  const f = np.jit((x) => {
    np.debug_print("x", x);
    return x.add(1);
  });
  const log = t.mock.method(console, "log", () => assert.fail(failure));
  assert.throws(() => f(np.ones(1)), failure);
  log.mock.restore();
  assert.equal(logged(t, () => assertHolds(f(np.ones(1)), [2])).length, 1);
});
