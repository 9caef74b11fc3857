// Loops and branches that hold on every device. They run on that of the context, and never wait.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";
import { assertArrives, assertClose, fetched } from "./support.js";

const XS = [0.5, -1, 0.25, 2, -0.75];
const WRAPS = [(fn) => fn, np.jit];
const ints = (list) => np.array(list, np.int32);

/** Programs of one number, each beside the same in plain JavaScript. */
const PROGRAMS = {
  scan: [
    (w) => {
      const step = (h, x) => [np.tanh(h.multiply(w).add(x)), h.square()];
      const [last, squares] = np.scan(step, w, np.array(XS));
      return last.add(squares.sum());
    },
    (w) => {
      let [h, total] = [w, 0];
      for (const x of XS) [h, total] = [Math.tanh(h * w + x), total + h * h];
      return h + total;
    },
  ],
  "fori_loop with a cond in it": [
    (w) => {
      const odd = (y) => np.sin(y).multiply(w);
      const step = (i, y) => np.cond(i.remainder(2).equal(1), odd, (z) => z.add(w.square()), y);
      return np.fori_loop(1, 6, step, 0.5);
    },
    (w) => {
      let y = 0.5;
      for (let i = 1; i < 6; i++) y = i % 2 === 1 ? Math.sin(y) * w : y + w * w;
      return y;
    },
  ],
  "cond with a branch that would be NaN": [
    (w) => np.cond(w.greater(0), np.sqrt, (x) => np.log(x.negative()), w),
    (w) => (w > 0 ? Math.sqrt(w) : Math.log(-w)),
  ],
  "scan of checkpointed loops": [
    (w) => {
      const inner = np.checkpoint((y, x) =>
        np.fori_loop(0, 3, (_, z) => np.sin(z.multiply(w)).add(x), y),
      );
      return np.scan((y, x) => [inner(y, x), null], 1, np.array(XS), { reverse: true })[0];
    },
    (w) => {
      let y = 1;
      for (const x of XS.toReversed()) for (let i = 0; i < 3; i++) y = Math.sin(y * w) + x;
      return y;
    },
  ],
  "custom_jvp in a loop": [
    (w) => {
      // Without its rule, this has a slope of 0.
      const sine = np.custom_jvp(
        (x) => np.sin(np.stop_gradient(x)),
        ([x], [dx]) => [np.sin(x), np.cos(x).multiply(dx)],
      );
      return np.fori_loop(0, 3, (_, y) => sine(y).add(w), 0.25);
    },
    (w) => Math.sin(Math.sin(Math.sin(0.25) + w) + w) + w,
  ],
};

const POINTS = [0.6, -0.4];
const slopeOf = (f) => (w) => (f(w + 1e-4) - f(w - 1e-4)) / 2e-4;
const forward = (f) => (w) => np.jvp(f, [w], [1])[1];

const SEED = 7;

async function plainDraws(count) {
  const rng = new np.random.Generator(SEED);
  return (await fetched(np.stack(Array.from({ length: count }, () => rng.uniform([]))))).tolist();
}

/** What two calls of `loop` give, which takes a function that draws a number. */
async function drawn(loop, wrap) {
  const rng = new np.random.Generator(SEED);
  const run = wrap(() => loop(() => rng.uniform([])));
  return (await fetched(np.concatenate([run(), run()]))).tolist();
}

export function testLoopExamples() {
  for (const [name, [f, plain]] of Object.entries(PROGRAMS)) {
    test(`${name} agrees with JavaScript under each transform`, async () => {
      const cases = [
        [f, plain],
        [np.grad(f), slopeOf(plain)],
        [forward(f), slopeOf(plain)],
        [np.grad(np.jit(f)), slopeOf(plain)],
        [np.grad(np.grad(f)), slopeOf(slopeOf(plain))],
        [forward(np.grad(f)), slopeOf(slopeOf(plain))],
      ];
      const points = np.array(POINTS);
      for (const [traced, expected] of cases) {
        for (const wrap of WRAPS) {
          const each = np.stack([...points].map((point) => wrap(traced)(point)));
          assertClose(await fetched(each), POINTS.map(expected), 1e-4);
          assertClose(await fetched(wrap(np.vmap(traced))(points)), POINTS.map(expected), 1e-4);
        }
      }
      const slopes = np.grad((all) => np.vmap(f)(all).sum())(points);
      assertClose(await fetched(slopes), POINTS.map(slopeOf(plain)), 1e-4);
    });
  }

  test("scan carries and stacks trees, in either direction", async () => {
    const step = ({ sum, count, unit }, { x, weight }) => [
      { unit, count: count.add(1), sum: sum.add(x.multiply(weight)) },
      { before: [sum], one: 1, note: "kept" },
    ];
    const xs = { x: np.array([1, 2, 3]), weight: new Float32Array([1, 10, 100]) };
    for (const wrap of WRAPS) {
      for (const [reverse, before] of [
        [false, [0, 1, 21]],
        [true, [320, 300, 0]],
      ]) {
        const run = (given) => np.scan(step, { sum: 0, count: 0n, unit: "m" }, given, { reverse });
        const [last, outputs] = wrap(run)(xs);
        await assertArrives(last.sum, 321, "float32");
        await assertArrives(last.count, 3, "int32");
        await assertArrives(outputs.before[0], before);
        await assertArrives(outputs.one, [1, 1, 1]);
        assert.deepEqual([last.unit, outputs.note], ["m", "kept"]);
      }
    }
  });

  test("a loop may have a length and no input, or no steps at all", async () => {
    const step = ([a, b]) => [[b, a.add(b)], a];
    await assertArrives(np.scan(step, [0n, 1n], null, { length: 7 })[1], [0, 1, 1, 2, 3, 5, 8]);
    const [last, outputs] = np.scan((sum, x) => [sum.add(x.sum()), x], 5, np.ones([0, 2]));
    await assertArrives(last, 5);
    assert.deepEqual(outputs.shape, [0, 2]);
    await assertArrives(
      np.fori_loop(3, 3, (i, sum) => sum.add(i), 7n),
      7,
      "int32",
    );
  });

  test("while_loop runs each slice to its own end, or to max_steps", async () => {
    const halve = (n) => n.floor_divide(2);
    const next = (n) => np.cond(n.remainder(2).equal(0), halve, (m) => m.multiply(3).add(1), n);
    const collatz = (start, max_steps) =>
      np.while_loop(
        ({ n }) => n.greater(1),
        ({ n, steps }) => ({ n: next(n), steps: steps.add(1) }),
        { n: start, steps: 0n },
        { max_steps },
      ).steps;
    const plain = (n) => (n === 1 ? 0 : 1 + plain(n % 2 === 0 ? n / 2 : 3 * n + 1));
    const starts = [1, 6, 7, 27];
    for (const wrap of WRAPS) {
      await assertArrives(wrap(collatz)(ints(6), 20), plain(6));
      const expected = starts.map((n) => Math.min(plain(n), 20));
      await assertArrives(wrap(np.vmap((n) => collatz(n, 20)))(ints(starts)), expected);
    }
  });

  test("jvp passes through while_loop", async () => {
    const root = (a) =>
      np.while_loop(
        (x) => x.square().subtract(a).abs().greater(1e-5),
        (x) => x.add(a.divide(x)).divide(2),
        1,
        { max_steps: 12 },
      );
    for (const wrap of WRAPS) {
      const slopes = wrap(np.vmap(forward(root)))(np.array([2, 9]));
      assertClose(await fetched(slopes), [0.5 / Math.SQRT2, 0.5 / 3], 1e-4);
    }
  });

  test("a body draws what the same calls draw in a plain loop", async () => {
    const loops = [
      (draw) => np.scan((none) => [none, draw()], null, null, { length: 4 })[1],
      (draw) => np.fori_loop(0, 4, (i, all) => all.set(i, draw()), np.zeros(4)),
    ];
    for (const loop of loops) {
      for (const wrap of WRAPS) assert.deepEqual(await drawn(loop, wrap), await plainDraws(8));
    }
  });

  test("while_loop and cond draw those too, or on WebGPU from a stream of their own", async () => {
    const untilFull = (draw) =>
      np.while_loop(
        ([i]) => i.less(4),
        ([i, all]) => [i.add(1), all.set(i, draw())],
        [0n, np.zeros(4)],
        { max_steps: 6 },
      )[1];
    const ifTaken = (draw) => {
      const maybe = (flag) => np.cond(np.array(flag), draw, () => -1);
      return np.stack([true, false, true, true, false, true].map(maybe)).get([0, 2, 3, 5]);
    };
    for (const loop of [untilFull, ifTaken]) {
      const [values, planned] = [await drawn(loop, WRAPS[0]), await drawn(loop, np.jit)];
      assert.deepEqual(planned, values);
      assert.equal(new Set(values.filter((value) => value > 0 && value < 1)).size, 8);
      if (np.get_context().device === "CPU") assert.deepEqual(values, await plainDraws(8));
    }
  });

  test("checkpoint draws the same again in the backward pass", async () => {
    const rng = new np.random.Generator(SEED);
    const [first, second] = await plainDraws(2);
    const noisy = np.checkpoint((x) => x.multiply(rng.uniform([])));
    for (const array of np.value_and_grad(noisy)(1)) await assertArrives(array, first);
    await assertArrives(rng.uniform([]), second);
  });

  test("a bad index in the branch that is not taken is no error", async () => {
    const table = np.array([10, 20]);
    const look = (i) =>
      np.cond(
        i.less(2),
        (at) => table.get(at),
        () => -1,
        i,
      );
    for (const wrap of WRAPS) {
      await assertArrives(wrap(look)(ints(5)), -1);
      await assertArrives(wrap(np.vmap(look))(ints([1, 5, 0])), [20, -1, 10]);
    }
  });
}
