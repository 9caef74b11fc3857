// Derivatives and functions of the user's own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import * as np from "weft";
import { assertClose, assertHolds, assertThrows } from "./support.js";

const forward = (f) => (x) => np.jvp(f, [x], [1])[1];
const SCALAR = { shape: [] };

test("custom_jvp gives both modes and higher orders, where the plain slope is NaN", () => {
  const softplus = np.custom_jvp(
    (x) => np.log1p(np.exp(x)),
    ([x], [dx]) => [softplus(x), np.nn.sigmoid(x).multiply(dx)],
  );
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  assertClose(softplus(1), Math.log1p(Math.E));
  for (const slope of [np.grad(softplus), forward(softplus), np.jit(np.grad(softplus))]) {
    assertClose(np.vmap(slope)(np.array([1, 200])), [sigmoid(1), 1]);
  }
  assertClose(np.hessian(softplus)(1), sigmoid(1) * sigmoid(-1));
});

test("custom_jvp takes trees and numbers, and matches the tangent by name", () => {
  const f = np.custom_jvp(
    ({ a }, k, mode) => ({ product: a.multiply(k), same: a, mode }),
    ([{ a }, k, mode], [{ a: da }, dk]) => [
      f({ a }, k, mode),
      { same: da.multiply(mode === "odd" ? 100 : 1), product: da.multiply(k).add(a.multiply(dk)) },
    ],
  );
  const [value, tangent] = np.jvp((a, k) => f({ a }, k, "odd"), [2, 5], [1, 10]);
  assert.equal(JSON.stringify(value), '{"product":10,"same":2,"mode":"odd"}');
  assert.equal(JSON.stringify(tangent), '{"product":25,"same":100,"mode":"odd"}');
  const slope = np.jit((x, k) => np.grad((a) => f({ a }, k, "odd").product)(x));
  for (const k of [3, 4, 0.5]) assertHolds(slope(np.array(2), k), k);

  const withRule = (rule) => () => np.grad(np.custom_jvp(np.sin, rule))(1);
  assertThrows(
    withRule((_, [dx]) => dx),
    np.DTypeError,
    /^custom_jvp: .*\[result, tangent\]/,
  );
  assertThrows(
    withRule(([x], [dx]) => [x, { dx }]),
    np.ValueError,
    /^custom_jvp: /,
  );
});

test("an array that a custom function captures gets its own derivative", () => {
  const withBackward = (w) =>
    np.custom_vjp(
      (x) => [x.multiply(w), null],
      (_, cotangent) => cotangent.multiply(100),
    );
  const withJvp = (w) =>
    np.custom_jvp(
      (x) => x.multiply(w),
      ([x], [dx]) => [x, dx.multiply(100)],
    );
  for (const make of [withBackward, withJvp]) {
    const f = (x, w) => make(w)(x);
    for (const g of [f, np.jit(f), np.checkpoint(f)]) {
      assert.equal(JSON.stringify(np.grad(g, { argnums: [0, 1] })(3, 5)), "[100,3]");
      assertHolds(np.jvp(g, [3, 5], [1, 2])[1], 106);
    }
  }
});

test("a rule that runs after jit has returned sees the number that it captured", () => {
  const f = np.jit((x, k) => {
    const backward = (_, cotangent) => cotangent.multiply(k === 0 ? 7 : k * 2);
    return np.custom_vjp((y) => [y.multiply(k), null], backward)(x);
  });
  for (const k of [1, 0, 3, 0]) {
    assertHolds(f(np.array(2), k), 2 * k);
    assertHolds(np.grad(f)(2, k), k === 0 ? 7 : k * 2);
  }
});

test("host_function is called on values, in the order of the plain code", () => {
  const seen = [];
  const gamma = np.host_function((n) => {
    seen.push(n.item());
    let product = 1;
    for (let i = 2; i < n.item(); i++) product *= i;
    return product;
  }, SCALAR);
  const xs = np.array([5, 3, 4]);
  const uses = [
    (all) => np.stack([...all].map((x) => gamma(x))),
    np.vmap(gamma),
    (all) => np.scan((none, x) => [none, gamma(x)], null, all)[1],
  ];
  for (const use of [...uses, ...uses.map((one) => np.jit(one))]) {
    for (let call = 0; call < 2; call++) {
      const result = use(xs);
      assert.deepEqual(seen.splice(0), [5, 3, 4]);
      assertHolds(result, [24, 2, 6], "float32");
    }
  }
});

test("host_function has no effect in a branch that is not taken, or a slice that has finished", () => {
  const seen = [];
  const note = np.host_function((x) => seen.push(x.item()), { like: null });
  const noteIfPositive = (x) => np.cond(x.greater(0), note, () => null, x);
  np.jit(np.vmap(noteIfPositive))(np.array([1, -2, 3]));
  assert.deepEqual(seen.splice(0), [1, 3]);
  const down = (x) => {
    note(x);
    return x.subtract(10);
  };
  np.vmap((x) => np.while_loop((y) => y.greater(0), down, x))(np.array([1, 22]));
  assert.deepEqual(
    seen.toSorted((a, b) => a - b),
    [1, 2, 12, 22],
  );
});

test("host_function returns anything that makes an array, or a tree of such", () => {
  const x = np.array([3, 1, 2]);
  const returning = (fn, options) => np.jit(np.host_function(fn, options))(x);
  assertHolds(
    returning((a) => a.tolist().sort(), { shape: 3, dtype: np.int32 }),
    [1, 2, 3],
    "int32",
  );
  assertHolds(
    returning(() => Float32Array.of(1, 2), { shape: [2] }),
    [1, 2],
  );
  assertHolds(
    returning((a) => np.unique(a).add(1), { shape: [3] }),
    [2, 3, 4],
  );
  assertHolds(
    returning(() => 0.1, { dtype: np.float64 }),
    0.1,
    "float64",
  );
  const like = { found: np.array(false), rows: [np.zeros([1, 2], np.int32)] };
  const tree = returning((a) => ({ rows: [[[a.size, 7]]], found: true }), { like });
  assert.equal(JSON.stringify(tree), '{"found":true,"rows":[[[3,7]]]}');

  const mistakes = [
    [() => [1, 2], { shape: [3] }, np.ShapeError, /^host_function: /],
    [() => {}, SCALAR, np.ValueError, /^host_function: .*like: null/],
    [() => ({ found: true }), { like }, np.ValueError, /^host_function: .*"rows.0"/],
    [() => "one", SCALAR, np.DTypeError, /^host_function: /],
    [async () => 1, SCALAR, TypeError, /async/],
    [() => 1, { shapes: [] }, np.ValueError, /^host_function: .*"shapes"/],
  ];
  for (const [fn, options, kind, message] of mistakes) {
    assertThrows(() => returning(fn, options), kind, message);
  }
});

test("host_function has the derivative that a rule gives it, and no other", () => {
  const cbrt = np.host_function((x) => Math.cbrt(x.item()), SCALAR);
  assertThrows(() => np.grad(cbrt)(8), np.Error, /custom_/);
  const slopeAt = (y, change) => change.divide(y.square().multiply(3));
  const withJvp = np.custom_jvp(cbrt, ([x], [dx]) => [withJvp(x), slopeAt(withJvp(x), dx)]);
  const withBackward = np.custom_vjp((x) => Array(2).fill(cbrt(x)), slopeAt);
  for (const f of [withJvp, withBackward]) {
    const twice = (x) => np.fori_loop(0, 2, (_, y) => f(y), x);
    for (const slope of [np.grad(twice), forward(twice), np.jit(np.grad(twice))]) {
      assertClose(slope(np.array(2)), 2 ** (1 / 9 - 1) / 9);
    }
  }
  assertClose(np.hessian(withJvp)(2), (-2 / 9) * 2 ** (1 / 3 - 2));
});

test("a number reaches a host function with all its digits, and is an input of the plan", () => {
  const seen = [];
  const note = np.host_function((_, { k, unit }) => seen.push([k, unit]), { like: null });
  const f = np.jit((x, k) => note(x, { k, unit: "m" }));
  const x = np.ones(1);
  note(x, { k: 0.1, unit: "s" });
  f(x, 0.2);
  np.reset_stats();
  for (const k of [0.3, 0.7]) f(x, k);
  assert.equal(np.stats().compilations, 0);
  assert.deepEqual(seen, [
    [0.1, "s"],
    [0.2, "m"],
    [0.3, "m"],
    [0.7, "m"],
  ]);
});

test("under jit, a host function may capture a number or be chosen by one", () => {
  let calls = 0;
  const counting = (fn) =>
    np.host_function((...args) => {
      calls++;
      return fn(...args);
    }, SCALAR);
  const [zero, one, sized] = [counting(() => 0), counting(() => 1), counting((_, s) => s.length)];
  const cases = [
    [(x, k) => counting((a) => a.item() * k)(x), (k) => 10 * k],
    [(x, k) => (k === 2 ? zero : one)(x), (k) => (k === 2 ? 0 : 1)],
    [(x, k) => sized(x, k === 2 ? "two" : "other"), (k) => (k === 2 ? 3 : 5)],
  ];
  for (const [f, expected] of cases) {
    const jitted = np.jit(f);
    for (const k of [1, 2, 3, 2, 1]) {
      calls = 0;
      assertHolds(jitted(np.array(10), k), expected(k));
      assert.equal(calls, 1);
    }
  }
});

test("an exception in a host function or a rule reaches the caller as it is", () => {
  const failure = new RangeError("mine");
  const fail = () => {
    throw failure;
  };
  const checked = np.host_function((x) => (x.item() < 0 ? fail() : x), SCALAR);
  const thrice = (x) => np.fori_loop(0, 3, (_, y) => checked(y).subtract(1), x);
  const planned = np.jit(thrice);
  const uses = [
    (x) => checked(x.negative()),
    thrice,
    planned,
    (x) => np.vmap(thrice)(np.stack([x, x])),
    np.custom_vjp(fail, fail),
    np.custom_jvp(fail, fail),
    np.grad(np.custom_vjp((x) => [x, null], fail)),
    forward(np.custom_jvp(np.sin, fail)),
  ];
  const run = (use) =>
    assert.throws(
      () => np.scope(() => use(np.array(1))),
      (error) => error === failure,
    );
  uses.forEach(run);
  const before = np.stats().live_bytes;
  for (let i = 0; i < 200; i++) uses.forEach(run);
  assert.equal(np.stats().live_bytes, before);
  assertHolds(planned(np.array(5)), 2);
});

test("each call of a host function frees its arrays", () => {
  let most = 0;
  const step = np.host_function(
    (x) => {
      most = Math.max(most, np.stats().live_bytes);
      return np.array(new Float32Array(1000).fill(x.item(0) + 1));
    },
    { shape: [1000] },
  );
  const before = np.stats().live_bytes;
  np.scope(() =>
    assert.equal(np.fori_loop(0, 2000, (_, x) => step(x), np.zeros(1000)).item(0), 2000),
  );
  assert.ok(most - before < 10 * 4000, `${most - before} bytes were live`);
  assert.equal(np.stats().live_bytes, before);
});

async function isCollected(reference) {
  for (let i = 0; i < 3; i++) {
    await yieldToLoop();
    np.stats(); // The latest message to C++ is kept until the next.
    globalThis.gc();
  }
  return reference.deref() === undefined;
}

test("a callback lives as long as the plan or the history that may call it, and no longer", async () => {
  let reference;
  const watched = (fn) => {
    reference = new WeakRef(fn);
    return fn;
  };
  const holders = [
    () =>
      np.jit((x) =>
        np.host_function(
          watched((a) => a.item() * 3),
          SCALAR,
        )(x),
      ),
    () =>
      np.vjp(
        np.custom_vjp(
          (x) => [x, null],
          watched((_, dy) => dy.multiply(3)),
        ),
        1,
      )[1],
    () =>
      np.vjp(
        np.custom_jvp(
          np.sin,
          watched(([x], [dx]) => [x, dx.multiply(3)]),
        ),
        1,
      )[1],
  ];
  for (const make of holders) {
    const holder = np.scope(make);
    const use = () => np.scope(() => assertHolds([holder(np.array(2))].flat()[0], 6));
    use();
    await isCollected(reference);
    use();
    holder.dispose();
    assert.ok(await isCollected(reference), `${make}`);
  }
});
