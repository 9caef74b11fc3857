// Seeded random programs of nested loops and branches, against the same programs unrolled in
// float64 on the CPU. A program is JavaScript source, so the one that a failure prints can be run.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";
import { fetched } from "./support.js";

const TOLERANCE = 1e-4; // Of the largest expected element, or of 1.
const STEP = 1e-4; // Of finite differences.
const MARGIN = 0.01; // How far from 0 an input keeps each tested number, so that no branch flips.
const CARRY = "[v, { a }]"; // `v` has three elements, and `a` is 0-d.

function randomNumbers(seed) {
  let state = seed;
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    const bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(bits ^ (bits >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  const pick = (...choices) => choices[Math.floor(uniform() * choices.length)];
  const number = () => (Math.floor(uniform() * 128) - 63.5) / 64; // Exact in float32, and not 0.
  return { pick, number, vector: () => [number(), number(), number()] };
}

/**
 * The body of a function of `x`, which takes its constructs from `flow` and may capture `table`.
 * A scope lists the vectors and the counters, each from 0 to 2, that a statement can read.
 */
function randomSource({ pick, number }, hasWhile) {
  let names = 0;
  const name = (prefix) => `${prefix}${names++}`;
  const index = (scope) => pick(...scope.counters.slice(-2), ...scope.counters.slice(-1)) ?? 1;
  const vector = (scope) => pick(...scope.vectors);
  const scalar = (scope) => `${pick("v", vector(scope))}.get(${index(scope)})`;
  const tested = (scope) => `np.sin(a.add(${scalar(scope)}).multiply(3))`;
  const widened = (scope, vectors, counters = []) => ({
    vectors: [...scope.vectors, ...vectors],
    counters: [...scope.counters, ...counters],
  });
  const indented = (text) => text.replaceAll(/^/gm, "  ");
  const lambda = (parameters, lines, result = CARRY) =>
    `(${parameters}) => {\n${indented([...lines, `return ${result};`].join("\n"))}\n}`;
  const nanUnlessPositive = (p) => `a = np.sqrt(np.sin(a).multiply(0.5).add(np.sign(${p})));`;

  const arithmetic = (scope) =>
    pick(
      `v = np.sin(v.multiply(${number()}).add(${vector(scope)}).add(a));`,
      `v = np.tanh(v.multiply(${vector(scope)})).add(np.roll(v, 1).multiply(0.5));`,
      `a = np.sin(a.add(np.dot(v, ${vector(scope)}).multiply(0.25)));`,
      `a = a.multiply(${number()}).add(np.cos(${scalar(scope)}));`,
      `v = v.copy().set(${index(scope)}, np.sin(a.add(${scalar(scope)})));`,
    );

  const constructs = {
    scan(scope, inner) {
      const [row, i, out, count] = [name("row"), name("i"), name("out"), pick(1, 2, 3, 3)];
      const lines = inner(widened(scope, [row], [i]));
      const body = lambda(`${CARRY}, [${row}, ${i}]`, lines, `[${CARRY}, { y: v.multiply(a) }]`);
      const weights = `table.get(np.slice(${count}))`;
      const xs = `[np.outer(${weights}, ${vector(scope)}), np.arange(${count})]`;
      return [
        `const ${out} = flow.scan(${body}, ${CARRY}, ${xs}, { reverse: ${pick(true, false)} });`,
        `${CARRY} = ${out}[0];`,
        `v = v.add(np.tanh(np.matmul(${weights}, ${out}[1].y))).multiply(0.5);`,
      ];
    },
    fori_loop(scope, inner) {
      const [i, bounds] = [name("i"), pick("0, 3", "0, 3", "0, 2", "1, 3", "2, 2")];
      const body = lambda(`${i}, ${CARRY}`, inner(widened(scope, [], [i])));
      return [`${CARRY} = flow.fori_loop(${bounds}, ${body}, ${CARRY});`];
    },
    // A step past the end would have a NaN or a bad index. Only `max_steps: 2` can end it early.
    while_loop(scope, inner) {
      const [i, p] = [name("i"), `${tested(scope)}.add(0.75)`];
      const carry = `[${i}, ${CARRY}]`;
      const condition = `(${carry}) => np.logical_and(${i}.less(3), flow.positive(${p}))`;
      const lines = [nanUnlessPositive(p), ...inner(widened(scope, [], [i]))];
      const body = lambda(carry, lines, `[${i}.add(1), ${CARRY}]`);
      const rest = `[np.array(0n), ${CARRY}], { max_steps: ${pick(2, 4, 4)} }`;
      return [`${CARRY} = flow.while_loop(${condition}, ${body}, ${rest})[1];`];
    },
    // One branch would have a NaN or a bad index whenever the other is taken.
    cond(scope, inner) {
      const [p, i] = [name("p"), name("i")];
      const byCounter = scope.counters.length > 0 && pick(true, false);
      const value = byCounter
        ? `${index(scope)}.astype(a.dtype).negative().add(1.5)`
        : tested(scope);
      const hazard = pick(
        nanUnlessPositive(p),
        `a = a.add(${vector(scope)}.get(${i})).multiply(0.5);`,
        `v = v.copy().set(${i}, np.cos(a));`,
      );
      const risky = lambda(CARRY, [hazard, ...inner(widened(scope, [], [i]))]);
      const safe = lambda(
        CARRY,
        pick(
          () => [],
          () => [arithmetic(scope)],
          inner,
        )(scope),
      );
      const choice = pick(
        `flow.positive(${p}), ${risky}, ${safe}`,
        `np.logical_not(flow.positive(${p})), ${safe}, ${risky}`,
      );
      return [
        `const ${p} = ${value};`,
        `const ${i} = np.where(${p}.greater(0), np.array(${pick(0, 1, 2)}n), 7);`,
        `${CARRY} = flow.cond(${choice}, ${CARRY});`,
      ];
    },
    checkpoint: (scope, inner) => [
      `${CARRY} = flow.checkpoint(${lambda(CARRY, inner(scope))})(${CARRY});`,
    ],
    // A rule outlives the body around it, so it captures none of that body's arrays.
    custom_jvp(scope, inner) {
      const w = name("w");
      const f = lambda(`${CARRY}, ${w}`, inner({ vectors: ["table", w], counters: [] }));
      return [`${CARRY} = flow.by_rule(${f})(${CARRY}, ${vector(scope)});`];
    },
  };
  const kinds = ["scan", "scan", "fori_loop", "cond", "cond", "checkpoint", "custom_jvp"];
  if (hasWhile) kinds.push("while_loop", "while_loop", "while_loop");

  const block = (depth) => (scope) => {
    if (depth === 0) return [arithmetic(scope), arithmetic(scope)];
    const kept = name("kept");
    const inner = block(pick(depth - 1, depth - 1, depth - 1, 0));
    const nested = constructs[pick(...kinds)](widened(scope, [kept]), inner);
    return [`const ${kept} = v;`, arithmetic(scope), ...nested];
  };
  return [
    `let ${CARRY} = [np.cos(x), { a: x.mean() }];`,
    ...block(3)({ vectors: ["x", "table"], counters: [] }),
    "return np.concatenate([v, a.reshape([1])]);",
  ].join("\n");
}

const TRACED = {
  ...np,
  positive: (p) => p.greater(0),
  // Without its rule, this has a slope of 0.
  by_rule: (f) =>
    np.custom_jvp(
      ([v, { a }], w) => f([np.stop_gradient(v), { a: np.stop_gradient(a) }], np.stop_gradient(w)),
      (primals, tangents) => np.jvp(f, primals, tangents),
    ),
};

/** The constructs in plain JavaScript. `seen` gets each number whose sign is tested. */
const unrolled = (seen) => ({
  scan(body, carry, [rows, counters], { reverse }) {
    const [order, ys] = [counters.tolist(), []];
    for (const i of reverse ? order.toReversed() : order) {
      [carry, { y: ys[i] }] = body(carry, [rows.get(i), counters.get(i)]);
    }
    return [carry, { y: np.stack(ys) }];
  },
  fori_loop(lower, upper, body, carry) {
    for (let i = lower; i < upper; i++) carry = body(np.array(i, np.int32), carry);
    return carry;
  },
  while_loop(condition, body, carry, { max_steps }) {
    for (let i = 0; i < max_steps && condition(carry).item(); i++) carry = body(carry);
    return carry;
  },
  cond: (predicate, ifTrue, ifFalse, carry) => (predicate.item() ? ifTrue : ifFalse)(carry),
  checkpoint: (f) => f,
  by_rule: (f) => f,
  positive(p) {
    seen.push(p.item());
    return p.greater(0);
  },
});

/** Runs the unrolled program on lists, and tells whether every branch was clear of its edge. */
function runUnrolled(program, table, x) {
  const context = np.get_context();
  np.set_context({ device: "CPU" });
  try {
    const seen = [];
    const arrays = () => [table, x].map((list) => np.array(list, np.float64));
    using y = np.scope(() => program(np, unrolled(seen), ...arrays()));
    assert.equal(y.dtype, "float64");
    return { y: y.tolist(), isClear: seen.every((p) => Math.abs(p) > MARGIN) };
  } finally {
    np.set_context(context);
  }
}

/** The central difference of a function from lists to lists. */
const slopeAlong = (direction, f) => (x) => {
  const [above, below] = [STEP, -STEP].map((h) => f(x.map((at, i) => at + h * direction[i])));
  return above.map((y, i) => (y - below[i]) / (2 * STEP));
};

async function checkProgram(source, random, onStage) {
  const program = new Function("np", "flow", "table", "x", source);
  const [table, direction] = [random.vector(), random.vector()];
  const weights = [...random.vector(), 1];
  const points = [];
  for (let tries = 0; points.length < 3; tries++) {
    assert.ok(tries < 1000, "no input keeps clear of the branches' edges");
    const x = random.vector();
    if (runUnrolled(program, table, x).isClear) points.push(x);
  }

  const plain = (x) => runUnrolled(program, table, x).y;
  const plainLoss = (x) => [plain(x).reduce((sum, y, i) => sum + y * weights[i], 0)];
  const axes = [0, 1, 2].map((axis) => [0, 1, 2].map((i) => Number(i === axis)));
  const plainGrad = (x) => axes.flatMap((axis) => slopeAlong(axis, plainLoss)(x));
  const along = (f) => slopeAlong(direction, f);

  const [captured, tangent] = [np.array(table), np.array(direction)];
  const f = (x) => program(np, TRACED, captured, x);
  const jvp = (g) => (x) => np.jvp(g, [x], [tangent])[1];
  const grad = np.grad((x) => np.dot(f(x), weights));
  const gradOfJvp = np.grad((x) => np.dot(jvp(f)(x), weights));
  const orders = [
    ["f", f, plain],
    ["jvp(f)", jvp(f), along(plain)],
  ];
  if (source.includes("while_loop")) {
    orders.push(["jvp(jvp(f))", jvp(jvp(f)), along(along(plain))]); // It has no reverse mode.
  } else {
    const [label, second] = random.pick(["jvp(grad(f))", jvp(grad)], ["grad(jvp(f))", gradOfJvp]);
    orders.push(["grad(f)", grad, plainGrad], [label, second, along(plainGrad)]);
  }

  const atEach = (g) => np.stack(points.map((x) => g(np.array(x))));
  const ways = [
    ["plain", atEach],
    ["jit", (g) => atEach(np.jit(g))],
    ["vmap", (g) => np.vmap(g)(np.array(points))],
  ];
  const inputs = JSON.stringify({ table, direction, weights, points });
  for (const [label, g, reference] of orders) {
    const expected = points.map(reference);
    // Compiling shaders takes most of the time, so a derivative is run in one way only.
    for (const [way, run] of g === f ? ways : [random.pick(...ways)]) {
      onStage(`${label}, ${way}, with ${inputs}`);
      using result = np.scope(() => run(g));
      assertRowsClose((await fetched(result)).tolist(), expected);
    }
  }
}

function assertRowsClose(rows, expected) {
  const message = `${JSON.stringify(rows)} is not ${JSON.stringify(expected)}`;
  for (const [i, wanted] of expected.entries()) {
    const allowed = TOLERANCE * Math.max(1, ...wanted.map(Math.abs));
    const isClose = wanted.every((value, k) => Math.abs(rows[i][k] - value) <= allowed);
    assert.ok(isClose && rows[i].length === wanted.length, message);
  }
}

/** Tests this many programs on the device of the context. */
export function testRandomLoops({ short, full }) {
  for (let seed = 0; seed < (process.env.WEFT_FULL === "1" ? full : short); seed++) {
    test(`the program of seed ${seed} agrees with its unrolled form`, async () => {
      const random = randomNumbers(seed);
      const source = randomSource(random, seed % 3 === 0);
      let stage = "unrolled";
      await checkProgram(source, random, (next) => (stage = next)).catch((cause) => {
        throw new Error(`seed ${seed}, ${stage}\n${source}`, { cause });
      });
    });
  }
}
