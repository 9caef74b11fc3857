import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";
import { testLoopExamples } from "./loop_examples.js";
import { assertClose, assertHolds, assertThrows } from "./support.js";

testLoopExamples();

/** Each construct, as a way to apply `f` once to a 0-d array. */
const CONSTRUCTS = [
  (f, x) => np.scan((y) => [f(y), y], x, null, { length: 1 })[0],
  (f, x) => np.fori_loop(0, 1, (_, y) => f(y), x),
  (f, x) =>
    np.while_loop(
      ([go]) => go,
      ([, y]) => [false, f(y)],
      [true, x],
    )[1],
  (f, x) => np.cond(x.equal(x), f, (y) => y, x),
  (f, x) => np.checkpoint(f)(x),
];

function held() {
  const { live_bytes, plan_bytes } = np.stats();
  return { live_bytes, plan_bytes };
}

test("a body is traced once, whatever the count", () => {
  let runs = 0;
  const step = (i, sum) => {
    runs++;
    return sum.add(i);
  };
  assertHolds(np.fori_loop(0, 10_000, step, 0n), (10_000 * 9_999) / 2, "int32");
  assert.equal(runs, 1);
});

test("a body's write to its carry or operand leaves the caller's array alone", () => {
  const x = np.zeros(2);
  assertHolds(
    np.fori_loop(0, 2, (i, y) => y.set(i, 1), x),
    [1, 1],
  );
  assertHolds(
    np.cond(
      true,
      (y) => y.set(0, 1),
      (y) => y,
      x,
    ),
    [1, 0],
  );
  assertHolds(x, [0, 0]);
});

test("numbers among operands stay numbers, and those in results become arrays", () => {
  const x = np.array([[1, 2]], np.float16);
  const total = (a, { axis, k }) => a.sum(axis).multiply(k + 1);
  assertHolds(np.checkpoint(total)(x, { axis: 1, k: 0.5 }), [4.5], "float16");
  assertHolds(
    np.cond(
      0,
      (k) => k,
      (k) => k * 2,
      3,
    ),
    6,
    "float32",
  );
  const flags = np.cond(
    np.array(true),
    () => [true, 1n, "a"],
    () => [false, 2n, "a"],
  );
  assert.equal(JSON.stringify(flags), '[true,1,"a"]');
  assert.equal(
    np.cond(
      true,
      () => {},
      () => {},
    ),
    undefined,
  );
});

test("a carry that changes is an error that names the leaf", () => {
  const start = { state: { x: np.ones(2), n: 0n }, mode: "fast" };
  const changes = [
    [(s) => ({ ...s, state: { ...s.state, x: np.ones(3) } }), np.ShapeError, /state\.x/],
    [(s) => ({ ...s, state: { ...s.state, n: s.state.n.add(0.5) } }), np.DTypeError, /state\.n/],
    [(s) => ({ ...s, state: { x: s.state.x } }), np.ValueError, /state\.n/],
    [(s) => ({ ...s, state: { ...s.state, extra: 1 } }), np.ValueError, /state\.extra/],
    [(s) => ({ ...s, state: { ...s.state, x: [s.state.x] } }), np.ValueError, /state\.x/],
    [(s) => ({ ...s, mode: "slow" }), np.ValueError, /"mode"/],
  ];
  for (const [change, kind, leaf] of changes) {
    const uses = {
      scan: () => np.scan((s) => [change(s), null], start, np.ones(2)),
      fori_loop: () => np.fori_loop(0, 2, (_, s) => change(s), start),
      while_loop: () => np.while_loop((s) => s.state.n.less(0), change, start),
      cond: () =>
        np.cond(true, (s) => s, change, { ...start, state: { x: np.ones(2), n: np.array(0n) } }),
    };
    for (const [name, use] of Object.entries(uses)) {
      assertThrows(use, kind, new RegExp(`^${name}: .*${leaf.source}`));
    }
  }
});

test("a mistake in a call says what is wrong", () => {
  const x = np.ones(2);
  const keep = (carry) => [carry, null];
  const never = (y) => y.less(0);
  const mistakes = [
    [() => np.scan((y) => y, 0, x), np.DTypeError, /^scan: .*\[carry, output\]/],
    [() => np.scan(keep, 0, null), np.ValueError, /^scan: .*length/],
    [() => np.scan(keep, 0, { a: x, b: np.ones(3) }), np.Error, /^scan: .*b/],
    [() => np.scan(keep, 0, x, { reversed: true }), np.ValueError, /^scan: .*reversed/],
    [() => np.scan(keep, new Map([["x", x]]), x), np.DTypeError, /^scan: .*plain objects/],
    [() => np.scan(keep, { net: { f: np.sin } }, x), np.DTypeError, /Function at "net\.f"/],
    [() => np.scan(keep, 0, [1, 2]), np.ShapeError, /^scan: leaf "0" .*np\.array/],
    [() => np.scan(keep, 0, 5), np.ShapeError, /^scan: xs .*length/],
    [() => np.cond(true, x, x), TypeError, /^cond: needs a function/],
    [() => np.scan(async (y) => keep(y), 0, x), TypeError, /^scan: .*async/],
    [() => np.fori_loop(0, 1.5, (_, y) => y, 0), np.DTypeError, /^fori_loop: .*upper/],
    [() => np.fori_loop(0, 1, () => {}, 0), np.ValueError, /^fori_loop: .*returned nothing/],
    [() => np.fori_loop(0, 1, (i) => i.item(), 0), np.TraceError, /./],
    [
      () =>
        np.while_loop(
          (y) => y !== 0,
          (y) => y,
          1,
        ),
      TypeError,
      /^while_loop: .*array/,
    ],
    [() => np.while_loop(never, (y) => y, x), np.Error, /^while_loop: /],
    [
      () =>
        np.cond(
          x,
          () => 0,
          () => 1,
        ),
      np.Error,
      /^cond: /,
    ],
    [
      () => np.grad((y) => np.while_loop(never, np.sin, y))(1),
      np.Error,
      /(?=.*scan)(?=.*custom_vjp)/s,
    ],
  ];
  for (const [use, kind, message] of mistakes) assertThrows(use, kind, message);
});

test("recursion through cond is refused before the stack ends, and leaves no trace open", () => {
  const down = (n) => np.cond(n.greater(0), (m) => down(m.subtract(1)), np.copy, n);
  for (const f of [down, np.jit(np.grad(down))]) {
    assertThrows(() => f(np.array(3)), np.ValueError, /^cond: .*128 deep.*while_loop/);
  }
  const nested = (depth) => (x) => (depth === 0 ? np.sin(x) : CONSTRUCTS[3](nested(depth - 1), x));
  assertClose(nested(128)(np.array(1)), Math.sin(1));
  assertClose(np.jit(np.grad(nested(20)))(np.array(1)), Math.cos(1));
});

test("a number given to jit acts in a loop as it does in the plain call", () => {
  const functions = [
    (x, k) => np.fori_loop(0, 3, (_, y) => y.multiply(k), x),
    (x, k) => np.fori_loop(0, 3, (_, y) => y.add(x.sum().astype(np.float32)), k),
    (x, k) => np.fori_loop(0, k, (_, y) => y.add(1), x),
    (x, k) => np.fori_loop(k, 4, (i, y) => y.add(i), np.zeros_like(x)),
    (x, k) => np.fori_loop(0, 2, (_, y) => (k === 0 ? y : y.add(k)), x),
    (x, k) => np.scan((y) => [y.add(1), k], x, null, { length: k })[1],
    (x, k) => np.scan((y, item) => [y, item.add(k)], k, x, { reverse: k === 2 })[1],
    (x, k) =>
      np.while_loop(
        (y) => y.sum().less(np.multiply(k, 5)),
        (y) => y.add(1),
        x,
      ),
    (x, k) =>
      np.while_loop(
        (y) => y.sum().less(9),
        (y) => y.add(1),
        x,
        { max_steps: k },
      ),
    (x, k) =>
      np.cond(
        k,
        (y) => y.add(1),
        (y) => y,
        x,
      ),
    (x, k) =>
      np.cond(
        k === 2,
        (y) => y.add(1),
        (y) => y,
        x,
      ),
    (x, k) =>
      np.cond(
        x.any(),
        (y, n) => (n ? y.add(n) : y),
        (y) => y,
        x,
        k,
      ),
    (x, k) =>
      np.cond(
        x.any(),
        () => k,
        () => 7,
      ),
    (x, k) => np.checkpoint((y, n) => np.roll(y, n))(x, k),
    (x, k) => np.checkpoint((y, n) => y.multiply(n))(x, k),
  ];
  const outcome = (f, x, k) => {
    try {
      const y = f(x, k);
      return [y.dtype, y.tolist()];
    } catch (error) {
      if (error instanceof np.Error) return "an error";
      throw error;
    }
  };
  for (const f of functions) {
    const jitted = np.jit(f);
    for (const dtype of ["float16", "float64", "int32"]) {
      const x = np.array([1, 2, 3], dtype);
      for (const k of [1, 0, 2, 3, 0.5, 0.1, 0, 1]) {
        assert.deepEqual(outcome(jitted, x, k), outcome(f, x, k), `${f} on ${dtype} and ${k}`);
      }
    }
  }
});

test("a changing number that a loop starts from or captures is not planned for each value", () => {
  const decay = np.jit((start, rate) => np.fori_loop(0, 3, (_, y) => y.multiply(rate), start));
  for (const k of [0.5, 0.75]) assertHolds(decay(k, k), k ** 4);
  np.reset_stats();
  for (const k of [0.25, 1.5, 2.5]) assertHolds(decay(k, k), k ** 4);
  assert.equal(np.stats().compilations, 0);
});

test("a changing number that a loop over an argument captures plans once", () => {
  const decay = np.jit((x, rate) => np.fori_loop(0, 3, (_, y) => y.multiply(rate), x));
  const x = np.array(2);
  assertHolds(decay(x, 0.5), 0.25);
  np.reset_stats();
  for (const k of [0.25, 1.5, 2.5]) assertHolds(decay(x, k), 2 * k ** 3);
  assert.equal(np.stats().compilations, 0);
});

test("jit sees a change to what a body captures", () => {
  for (const apply of CONSTRUCTS) {
    const [w, typed] = [np.ones(1), new Float32Array([10])];
    const f = np.jit((x) => apply((y) => y.add(w.add(typed).sum()), x));
    const x = np.array(100);
    assertHolds(f(x), 111);
    np.reset_stats();
    assertHolds(f(x), 111);
    assert.equal(np.stats().compilations, 0, `${apply}`);
    w.set(0, 2);
    assertHolds(f(x), 112);
    typed[0] = 20;
    assertHolds(f(x), 122);
  }
});

test("an optimizer takes a step at each turn of a loop", () => {
  const sgd = new np.nn.Sgd({ learning_rate: 0.25, momentum: 0.5 });
  const slope = np.grad(({ w }) => w.square());
  let [w, velocity] = [4, 0];
  for (let i = 0; i < 5; i++) {
    velocity = velocity / 2 + 2 * w;
    w -= velocity / 4;
  }
  assertClose(np.fori_loop(0, 5, (_, model) => sgd.update(model, slope(model)), { w: 4 }).w, w);
});

test("what a body makes is freed, and what it captures is not", () => {
  const x = np.array(1);
  const w = np.arange(100, { dtype: np.float32 });
  for (const apply of CONSTRUCTS) {
    let made;
    const f = (y) => {
      made = np.array(new Float32Array(1000).fill(1));
      return y.add(made.sum()).add(w.sum());
    };
    np.scope(() => assertHolds(apply(f, x), 5951));
    const before = np.stats().live_bytes;
    const result = apply(f, x);
    assertThrows(() => made.sum(), np.ValueError, /freed .* loop body/);
    assertHolds(result, 5951);
    assert.ok(np.stats().live_bytes - before < 100, `${apply}`);
    assertHolds(
      apply(() => x, result),
      1,
    );
    assert.ok(!x.disposed);
  }
});

test("nothing is left of a loop, under any transform", () => {
  const f = (y) => np.sin(y.add(np.array(new Float32Array(1000)).sum()));
  const forward = (g) => (x) => np.jvp(g, [x], [1])[1];
  const mapped = (g) => (x) => np.vmap(g)(np.stack([x, x]));
  const planned = (g) => (x) => {
    using jitted = np.jit(g);
    return jitted(x);
  };
  for (const apply of CONSTRUCTS) {
    const reverse = `${apply}`.includes("while_loop") ? [] : [np.grad];
    for (const transform of [(g) => g, forward, mapped, planned, ...reverse]) {
      const run = () => np.scope(() => np.eval(transform((x) => apply(f, x))(np.array(1))));
      run();
      const before = held();
      for (let i = 0; i < 5; i++) run();
      assert.deepEqual(held(), before, `${transform} of ${apply}`);
    }
  }
});

test("an exception in a body reaches the caller as it is, and leaves nothing behind", () => {
  const failure = new RangeError("mine");
  const fail = (y) => {
    y.add(np.array(new Float32Array(1000)));
    throw failure;
  };
  const x = np.array(1);
  const uses = CONSTRUCTS.map((apply) => (y) => apply(fail, y));
  uses.push((y) => np.while_loop(fail, np.sin, y));
  uses.push((y) => np.cond(true, np.sin, fail, y));
  uses.push(np.jit(np.grad((y) => CONSTRUCTS[0]((z) => CONSTRUCTS[3](fail, z), y))));
  const run = (use) =>
    assert.throws(
      () => np.scope(() => use(x)),
      (error) => error === failure,
    );
  uses.forEach(run); // A branch that was traced before the other threw stays in the plan cache.
  const before = held();
  for (let i = 0; i < 500; i++) uses.forEach(run);
  assert.deepEqual(held(), before);
  const kept = np.fori_loop(0, 2, (_, y) => y.add(1), x);
  assertHolds(kept, 3);
});

/** The most bytes that `body` holds at once. */
function peakOf(body) {
  const before = np.stats().live_bytes;
  np.reset_stats();
  np.scope(() => np.eval(...[body()].flat()));
  return np.stats().peak_bytes - before;
}

test("grad through a scan of checkpointed scans keeps few states", () => {
  const x = np.array(new Float32Array(4096).fill(1));
  const steps = (count, f) => (y) => np.scan((z) => [f(z), null], y, null, { length: count })[0];
  const lean = steps(40, np.checkpoint(steps(50, np.sin)));
  let [value, slope] = [1, 1];
  for (let i = 0; i < 2000; i++) [value, slope] = [Math.sin(value), slope * Math.cos(value)];
  const peak = peakOf(() => {
    const gradient = np.grad((y) => lean(y).sum())(x);
    assertClose(gradient.get(0).divide(slope), 1, 1e-3);
    return gradient;
  });
  assert.ok(peak <= 150 * 4 * x.size, `${peak / (4 * x.size)} states`);
});

test("jvp keeps no history", () => {
  const x = np.array(new Float32Array(65536).fill(1));
  const chain = (count) => (start) => {
    let y = np.sin(start);
    for (let i = 1; i < count; i++) {
      using previous = y;
      y = np.sin(previous);
    }
    return y;
  };
  // Both are too long to run as one kernel, which would need no room between steps.
  const [short, long] = [400, 2000].map((count) => peakOf(() => np.jvp(chain(count), [x], [x])));
  assert.ok(long <= 1.5 * short && long < 20 * 4 * x.size, `${short} and ${long} bytes`);
});
