import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "weft";
import { assertClose, assertHolds, assertThrows } from "./support.js";

const cube = (x) => np.sum(np.power(x, 3));

test("value_and_grad passes extras through, and takes a number", () => {
  const [[loss, extras], slope] = np.value_and_grad((x) => [cube(x), { twice: x.add(x) }])(2);
  assert.deepEqual([loss.item(), extras.twice.item(), slope.item()], [8, 4, 12]);
  assertHolds(np.grad(np.grad(cube))(2), 12);
  assertThrows(() => np.grad((x) => x)(np.ones(2)), np.ShapeError, /^grad: .*scalar/);
  assertThrows(() => np.grad(cube)(np.arange(2)), np.DTypeError);
  assertThrows(() => np.grad(cube, { argnums: 1 })(2), np.ValueError);
});

test("vjp and jvp match changes to arrays by name", () => {
  const f = ({ a, b }) => ({ product: a.multiply(b), first: a });
  const at = { a: np.array(2), b: np.array(5) };
  const [, pullback] = np.vjp(f, at);
  assert.equal(JSON.stringify(pullback({ first: 1, product: 10 })), '[{"a":51,"b":20}]');
  assert.equal(JSON.stringify(np.jvp(f, [at], [{ b: 10, a: 1 }])[1]), '{"product":25,"first":1}');
  assertThrows(() => pullback({ first: 1, other: 1 }), np.ValueError, /product/);
});

test("jacobian and hessian put the result's axes first", () => {
  const x = np.array([1, 2]);
  assertHolds(np.jacobian((v) => np.concatenate([v.square(), v.get([0])]))(x), [
    [2, 0],
    [0, 4],
    [1, 0],
  ]);
  assertHolds(np.hessian(cube)(x), [
    [6, 0],
    [0, 12],
  ]);
  const blocks = np.hessian(({ a, b }) => a.square().multiply(b))({ a: 3, b: 5 });
  assert.equal(JSON.stringify(blocks), '{"a":{"a":10,"b":6},"b":{"a":6,"b":0}}');
});

test("vmap maps chosen axes, and nests with grad", () => {
  const rows = np.array([
    [1, 2],
    [3, 4],
  ]);
  const scaled = (w, { row }, factor) => np.dot(w, row).multiply(factor);
  const options = { in_axes: [null, 0, null] };
  assertHolds(np.vmap(scaled, options)(np.array([1, 10]), { row: rows }, 2), [42, 86]);
  assertHolds(np.vmap(np.grad(cube), { out_axes: 1 })(rows), [
    [3, 27],
    [12, 48],
  ]);
  assertThrows(() => np.vmap((row) => row.get(0).item())(rows), np.TraceError);
});

test("jit takes numbers as inputs, and plans again for other primitives and shapes", () => {
  const plans = () => np.stats().compilations;
  const f = np.jit((x, factor, axis) => ({ total: x.multiply(factor).sum(axis), note: "kept" }));
  const x = np.array([[1, 2]], np.float16);
  np.reset_stats();
  assertHolds(f(x, 2, 0n).total, [2, 4], "float16");
  assertHolds(f(x, 3, 0n).total, [3, 6], "float16");
  assert.equal(plans(), 1);
  assert.equal(JSON.stringify(f(x, 0.5, 0n)), '{"total":[0.5,1],"note":"kept"}');
  assertHolds(f(x, 0.25, 0n).total, [0.25, 0.5]);
  assert.equal(plans(), 2);
  assertHolds(f(x, 2, 1n).total, [6]);
  assertHolds(f(x.T, 2, 1n).total, [2, 4]);
  assert.equal(plans(), 4);
  assertThrows(() => f(x, 2, () => 0), np.DTypeError);
  const draw = np.jit(() => np.rand([2]));
  assert.notDeepEqual(draw().tolist(), draw().tolist());
});

test("a whole number stays an integer under jit, and an input of the plan", () => {
  const times = np.jit((x, n) => x.multiply(n));
  const pick = np.jit((x, i) => x.get(i));
  const dates = np.array([20240101], np.int32);
  const x = np.array([5, 6, 7]);
  np.reset_stats();
  for (const n of [1, 2]) {
    assertHolds(times(dates, n), [20240101 * n], "int32");
    assertHolds(pick(x, n), 5 + n, "float32");
  }
  assert.equal(np.stats().compilations, 2);
  assertHolds(times(np.arange(2), 20240101), [0, 20240101], "int32");
  assertHolds(times(np.arange(2), 0.5), [0, 0.5], "float32");
});

test("a number given to jit acts as it does in the plain call", () => {
  const inner = np.jit((x, n) => x.add(n));
  const choose = np.jit((x, n) => (n === 0 ? x : x.negative()));
  const scaleUnlessZero = np.jit((x, n) => (n === 0 ? x : x.multiply(n)));
  const functions = [
    (x, n) => x.add(n),
    (x, n) => np.maximum(n, x),
    (x, n) => x.less(n),
    (x, n) => np.clip(x, n, 2.5),
    (x, n) => np.where(x.greater(1), n, 0),
    (x, n) => x.get(n),
    (x, n) => np.copy(x).set(0, n),
    (x, n) => np.copy(x).add_at([[0, 0]], n),
    (x, n) => np.copy(x).min_at(n, 0),
    (x, n) => np.copy(x).max_at([[n, 0]], [n, 3]),
    (x, n) => np.roll(x, n),
    (x, n) => x.sum({ axis: n }),
    (x, n) => np.full(x.shape, n),
    (x, n) => np.full(x.shape, n, np.int64),
    (x, n) => np.stack([x.get(0).astype(np.float32), np.array(n)]),
    (x, n) => np.vmap((item, k) => item.add(k))(x, n),
    (x, n) => np.grad((k) => x.astype(np.float32).multiply(k).sum())(n),
    (x, n) => inner(x, n),
    (x, n) => choose(x, n),
    (x, n) => (n === 0 ? x : x.add(100)),
    (x, n) => (n ? x.add(100) : x),
    (x, n) => (n === 0 ? x : x.multiply(n)),
    (x, n) => (n ? x.multiply(n) : x),
    (x, n) => x.multiply(n || 7),
    (x, n) => x.multiply(n).add(n === 2 ? 1 : 3),
    (x, n) => x.multiply(n).add(new Int8Array([n === 100 ? 1 : 3])),
    (x, n) => [x.add(n), x.multiply(n)][[2, 0.25].includes(n) ? 0 : 1],
    (x, n) => (Number.isInteger(n) ? x.add(n) : x.multiply(n)),
    (x, n) => (n === 0 ? x : x.sum({ axis: n })),
    (x, n) => np.vmap((item) => [item.add(n), item][n === 2 ? 0 : 1])(x),
    (x, n) => choose(x, n).add(n),
    (x, n) => scaleUnlessZero(x, n),
    (x, n) => scaleUnlessZero(x, 0).add(n),
  ];
  const outcome = (f, x, n) => {
    try {
      const y = f(x, n);
      return [y.dtype, y.tolist()];
    } catch (error) {
      if (error instanceof np.Error) return "an error";
      throw error;
    }
  };
  for (const f of functions) {
    const jitted = np.jit(f);
    for (const dtype of ["float16", "float64", "int32", "int64", "uint8"]) {
      const x = np.array([1, 2, 200], dtype);
      for (const n of [1, 0, 2, 100, 0.5, 0.25, 0, 1]) {
        assert.deepEqual(outcome(jitted, x, n), outcome(f, x, n), `${f} on ${dtype} and ${n}`);
      }
    }
  }
});

test("a number that is compared and computed with takes the plain call's branch", () => {
  const scale = (x, k) => (k === 0 || k === Math.PI ? x : x.multiply(k));
  for (const values of [
    [0, 3, 0, 4],
    [3, 0, 4, 3],
    [0.5, 0.25, Math.PI, 0.125],
  ]) {
    const jitted = np.jit(scale);
    for (const k of values) {
      const expected = k === 0 || k === Math.PI ? 1 : k;
      assertHolds(np.grad((x) => jitted(x, k))(1), expected);
      assertHolds(jitted(np.ones(1), k), [expected]);
    }
  }
  const checked = np.jit((x, k) => {
    if (k === 0) throw new RangeError("mine");
    return x.divide(k);
  });
  assertHolds(checked(np.ones(1), 2), [0.5]);
  assert.throws(() => checked(np.ones(1), 0), RangeError);
});

test("a changing learning rate plans once, and each call takes one step", () => {
  const slope = np.grad((w) => w.square().sum());
  const scale = np.jit((x, k) => x.multiply(k));
  const stepper = () => {
    const [adam, rng] = [new np.nn.Adam({ learning_rate: 0.125 }), new np.random.Generator(0)];
    return (w, rate) => adam.update(w, slope(w)).add(scale(rng.uniform([2]), rate));
  };
  const train = (step) => {
    let w = np.array([1, -2]);
    for (let i = 1; i <= 20; i++) w = np.scope(() => step(w, 0.9 ** i));
    return w.tolist();
  };
  const expected = train(stepper());
  np.reset_stats();
  assert.deepEqual(train(np.jit(stepper())), expected);
  assert.equal(np.stats().compilations, 1);
});

test("jit runs its function for no number that it has seen, nor for a new array", () => {
  let runs = 0;
  const f = np.jit((x, k) => {
    runs++;
    return k === 0 ? x : x.multiply(k);
  });
  for (const k of [0, 1, 2, np.array(3)]) f(np.ones(1), k);
  runs = 0;
  for (const k of [0, 1, 2, np.array(4)]) f(np.ones(1), k);
  assert.equal(runs, 0);
});

test("a jitted function may call the methods of an array on a number", () => {
  const f = np.jit((x, rate, k) => (k === 0 ? x : rate.multiply(x)));
  for (const rate of [0.5, 0.25]) assertHolds(f(np.ones(1), rate, 1), [rate]);
  assertHolds(f(np.ones(1), 0.5, 0), [1]);
  assertHolds(np.grad((x) => f(x, 0.5, 1))(1), 0.5);
});

test("comparing numbers repeats no write of a jitted function", () => {
  const total = np.zeros(1);
  const tally = np.zeros(1);
  const calls = new Float32Array(1);
  let count;
  const functions = [
    (k) => np.copy(total.set(0, total.get(0).add(1))).add(k),
    (k) => np.copy(tally.add_at(0, 1)).add(k),
    (k) => {
      count ??= np.zeros(1);
      return count.set(0, count.get(0).add(1)).add(k);
    },
    (k) => {
      const result = np.add(calls, k).add(1);
      calls[0]++;
      return result;
    },
  ];
  for (const f of functions.map((one) => np.jit(one))) {
    for (const [i, k] of [10, 20, 20, 10, 30].entries()) assertHolds(f(k), [k + i + 1]);
  }
});

test("inside another transform, a jitted function with a number draws once", () => {
  const [rng, twin] = [new np.random.Generator(5), new np.random.Generator(5)];
  const f = np.jit((x, k) => x.multiply(rng.uniform([])).multiply(k));
  for (const k of [1, 2]) assertHolds(np.grad(f)(1, k), twin.uniform([]).item() * k);
});

test("jit sees a change to a typed array, a list or an object that it captures", () => {
  const typed = new Float32Array([1, 2]);
  const bytes = new Uint8Array([0, 1, 2]);
  const nested = [[1, 2]];
  const arrays = [np.ones(2)];
  const options = { axis: 0 };
  const tree = { w: np.ones(2) };
  const cases = [
    [(x) => x.multiply(typed), () => typed[1]++],
    [(x) => x.add(np.array(typed.subarray(1))), () => typed[1]++],
    [() => typed, () => typed[0]++],
    [(x) => x.add(bytes.subarray(1)), () => bytes[2]++],
    [(x) => x.multiply(nested), () => nested[0][1]++],
    [(x) => np.concatenate(arrays).sum().add(x), () => arrays.push(np.ones(2))],
    [(x) => np.stack(arrays).add(x), () => arrays.splice(0, 1, arrays[0].add(1))],
    [(x) => np.outer(x, [1, 3]).sum(options), () => (options.axis ^= 1)],
    [(x) => np.grad(({ w }) => w.square().dot(x))(tree).w, () => (tree.w = tree.w.add(1))],
    [(x, k) => x.multiply(k).add(typed), () => typed[0]++],
  ];
  const x = np.array([1, 2]);
  for (const [f, change] of cases) {
    const jitted = np.jit(f);
    const outer = np.jit((...args) => jitted(...args));
    for (let round = 0; round < 3; round++) {
      const expected = np.array(f(x, 2)).tolist();
      const both = () => [jitted(x, 2).tolist(), outer(x, 2).tolist()];
      assert.deepEqual(both(), [expected, expected], `${f}`);
      np.reset_stats();
      assert.deepEqual(both(), [expected, expected], `${f}`);
      assert.equal(np.stats().compilations, 0, `${f}`);
      change();
    }
  }
  const scale = np.jit(() => np.multiply(typed, 2));
  scale();
  typed.fill(4);
  assertHolds(scale(), [8, 8]);
});

test("jit refuses a list that holds itself, and a call after dispose", () => {
  const loop = [];
  loop.push(loop, loop);
  const f = np.jit((x, k) => x.add(k).add(loop));
  assertThrows(() => f(np.ones(1), 1), np.ValueError, /nest at most/);
  f.dispose();
  assertThrows(() => f(np.ones(1), 1), np.ValueError, /freed/);
});

test("a typed array among the arguments may change without a new plan", () => {
  const batch = { x: new Float32Array(1) };
  const twice = np.jit(({ x }) => x.multiply(2));
  np.reset_stats();
  for (const value of [1, 2, 3]) {
    batch.x[0] = value;
    assertHolds(twice(batch), [2 * value]);
  }
  assert.equal(np.stats().compilations, 1);
});

test("a list that a jitted function makes and changes does not make it plan at each call", () => {
  const f = np.jit((x, k) => {
    const parts = [x.multiply(k)];
    parts.push(np.concatenate(parts));
    return np.concatenate(parts);
  });
  for (const k of [1, 2, 2]) f(np.ones(1), k);
  np.reset_stats();
  for (const k of [2, 3, 4]) assertHolds(f(np.ones(1), k), [k, k]);
  assert.equal(np.stats().compilations, 0);
});

test("jit sees a write to an array that it captures, and its end", () => {
  const w = np.ones(1);
  const f = np.jit((x) => x.multiply(w).add(np.zeros(1).set(0, 1)));
  const call = () => np.scope(() => f(np.ones(1)).tolist());
  np.reset_stats();
  assert.deepEqual([call(), call()], [[2], [2]]);
  w.set(0, 10);
  assert.deepEqual([call(), call()], [[11], [11]]);
  // The second plan shows that the array which the first one made and wrote was a temporary.
  assert.equal(np.stats().compilations, 3);
  w.dispose();
  assertThrows(call, np.ValueError, /freed/);
});

test("a counter that a jitted function makes at its first call goes on counting", () => {
  let count;
  const f = np.jit((x) => {
    count ??= np.zeros(1);
    count.set(0, count.get(0).add(1));
    return x.multiply(count);
  });
  for (const call of [1, 2, 3]) assertHolds(f(np.ones(1)), [call]);
});

test("a generator or an optimizer that a jitted function makes starts afresh at each call", () => {
  const draw = () => new np.random.Generator(3).uniform([2]);
  const step = (slope) => new np.nn.Sgd({ learning_rate: 1, momentum: 0.5 }).update(slope, slope);
  const [jittedDraw, jittedStep] = [np.jit(draw), np.jit(step)];
  for (let call = 0; call < 2; call++) {
    assertHolds(jittedDraw(), draw().tolist());
    assertHolds(jittedStep(np.ones(1)), [0]);
  }
});

test("each slice under vmap draws other numbers", () => {
  const rng = new np.random.Generator(0);
  const drawn = np.vmap((x) => np.stack([rng.uniform([]), np.rand([])]).add(x))(np.zeros(4));
  assert.equal(np.unique(drawn).size, 8);

  let kept;
  const lazily = np.vmap((x) => {
    kept ??= new np.random.Generator(0);
    return kept.uniform([]).add(x);
  });
  assert.equal(np.unique(lazily(np.zeros(4))).size, 4);
  const afresh = np.vmap((x) => new np.random.Generator(0).uniform([]).add(x));
  assert.equal(np.unique(afresh(np.zeros(4))).size, 1);
});

test("stop_gradient and custom_vjp overrule a derivative", () => {
  assertHolds(np.grad((x) => x.multiply(np.stop_gradient(x)))(3), 3);
  const odd = np.custom_vjp(
    (x) => [x.square(), x],
    (x, cotangent) => x.multiply(cotangent).multiply(100),
  );
  assertHolds(np.grad(odd)(3), 300);
});

test("an exception in a callback reaches the caller as it is, and leaves no trace open", () => {
  const failure = new RangeError("mine");
  const fail = () => {
    throw failure;
  };
  const x = np.ones([2, 2]);
  const users = [np.grad(fail), np.jit(fail), np.vmap(fail), np.jit(np.grad(np.vmap(fail)))];
  users.push((a) => np.apply_along_axis(fail, 0, a));
  // More often than the C stack could bear if a failure leaked a frame.
  for (let i = 0; i < 2000; i++) {
    for (const use of users)
      assert.throws(
        () => use(x),
        (error) => error === failure,
      );
  }
  np.reset_stats();
  assertHolds(np.jit(np.grad(cube))(2), 12);
  assert.equal(np.stats().compilations, 1);
});

test("a result struct is a tree, which can still be unpacked after a transform", () => {
  const a = np.diag([2, -3]);
  const once = (f) => (x) => np.scan((none, row) => [none, f(row)], null, np.stack([x]))[1];
  const first = (struct) => np.tree_map((leaf) => leaf.get(0), struct);
  const uses = [
    np.jit(np.linalg.svd),
    np.checkpoint(np.linalg.svd),
    (x) => np.stop_gradient(np.linalg.svd(x)),
    (x) => first(np.vmap(np.linalg.svd)(np.stack([x]))),
    (x) => first(once(np.linalg.svd)(x)),
    (x) => np.cond(x.any(), np.linalg.svd, np.linalg.svd, x),
    (x) => np.fori_loop(0, 2, (_, [U, S, Vh]) => ({ Vh, S, U }), np.linalg.svd(x)),
    (x) => np.unflatten_tree(np.linalg.svd(np.eye(2)), np.flatten_tree(np.linalg.svd(x))),
  ];
  for (const use of uses) {
    const result = use(a);
    const [U, S, Vh] = result;
    assert.deepEqual(Object.keys(result), ["U", "S", "Vh"]);
    assert.equal(S, result.S);
    assertClose(S, [3, 2]);
    assertClose(np.matmul(U.multiply(S), Vh), a.tolist());
  }
  const [, slope] = np.jvp(np.linalg.slogdet, [a], [np.eye(2)])[1];
  assertClose(slope, 1 / 2 - 1 / 3);
  const [, byLog] = np.grad(([sign, log]) => sign.multiply(log))(np.linalg.slogdet(a));
  assertHolds(byLog, -1);
});

test("jit tells a result struct from a plain object with its members", () => {
  const same = np.jit((tree) => tree);
  const struct = np.linalg.slogdet(np.eye(2));
  for (const tree of [struct, { ...struct }, struct]) {
    assert.equal(Symbol.iterator in same(tree), tree === struct);
  }
});

test("keys such as __proto__ are only keys to transforms and optimizers", () => {
  const parameters = JSON.parse('{"__proto__": 1, "keys": 2, "toJSON": 3}');
  const slope = np.jit(np.grad((tree) => np.stack(Object.values(tree)).square().sum()));
  const moved = new np.nn.Sgd({ learning_rate: 2 }).update(parameters, slope(parameters));
  assert.equal(Object.getPrototypeOf(moved), Object.prototype);
  assert.deepEqual(
    Object.entries(moved).map(([key, x]) => `${key} ${x.item()}`),
    ["__proto__ -3", "keys -6", "toJSON -9"],
  );
});

test("a traced array that escapes cannot be read", () => {
  let escaped;
  np.jit((x) => {
    escaped = x.add(1);
    return x;
  })(np.ones(1));
  assertThrows(() => escaped.tolist(), np.TraceError);
});

test("an optimizer keeps its state across calls of a jitted step, and resumes from a file", () => {
  const options = { learning_rate: 0.25, momentum: 0.5 };
  const slope = np.grad(({ layer }) => np.sum(np.square(layer.w)));
  const sgd = new np.nn.Sgd(options);
  const step = np.jit((parameters) => sgd.update(parameters, slope(parameters)));
  // The buffer is 8, then 8 / 2 + 4, then 8 / 2 + 0.
  const twice = step(step({ layer: { w: np.array([4]) } }));
  assertHolds(twice.layer.w, [0]);
  const resumed = new np.nn.Sgd(options);
  resumed.load_state(np.load_npz(np.savez(sgd.state())));
  assertHolds(resumed.update(twice, slope(twice)).layer.w, [-1]);
  sgd.set_learning_rate(0.5);
  assertHolds(step(twice).layer.w, [-2]);
});

test("the first step of Adam is as long as the learning rate", () => {
  const step = (optimizer) => optimizer.update(np.array([1, 1]), np.array([5, -0.1]));
  assertClose(step(new np.nn.Adam({ learning_rate: 0.5 })), [0.5, 1.5]);
  assertClose(new np.nn.Adam({ learning_rate: 0.5 }).update({ b: 1 }, { b: 2 }).b, 0.5);
  assertClose(step(new np.nn.AdamW({ learning_rate: 0.5, weight_decay: 1 })), [0, 1]);
});

test("a list of long whole numbers has the plain call's dtype under jit", () => {
  const functions = [
    (list) => np.sort(list),
    (list) => np.array(list),
    (list) => np.array({ object: [list, list] }),
    (list) => np.max(list),
    (list) => np.stack(list),
    (list) => np.add(list, 1),
    (list) => np.add(list, np.ones(2)),
    (list) => np.where([true, false], list, 0),
    (list) => np.array([list[1], 20240105]),
  ];
  const lists = [
    [3, 1],
    [20240103, 20240101],
    [20240107, 1],
    [20240101, 0.5],
    [2 ** 25, 1],
    [4, 2],
  ];
  for (const f of functions) {
    const jitted = np.jit(f);
    for (const list of lists) assertHolds(jitted(list), f(list).tolist(), f(list).dtype);
  }
  assertHolds(np.jit(functions[0])([20240103, 20240101]), [20240101, 20240103], "float64");
});

test("a long number that a jitted function returns keeps its digits", () => {
  const f = np.jit(({ id, w }) => ({ id, w, own: 20240105 }));
  const w = np.ones(1);
  np.reset_stats();
  for (const id of [20240101, 20240103]) assertHolds(f({ id, w }).id, id, "float64");
  assert.equal(np.stats().compilations, 1);
  assertHolds(f({ id: Infinity, w }).id, Infinity, "float32");
  assertHolds(f({ id: 1700000001.5, w }).id, 1700000001.5, "float64");
  assertHolds(f({ id: 3, w }).id, 3, "float32");
  assertHolds(f({ id: 3, w }).own, 20240105, "float64");
});

test("a number to differentiate by keeps its digits beside float64", () => {
  const f64 = (x) => np.array(x, "float64");
  const f = (x) => np.square(np.subtract(x, f64(20240100)));
  const both = np.value_and_grad(f);
  for (const [value, slope] of [both, np.jit(both), np.value_and_grad(np.jit(f))].map((g) =>
    g(20240101),
  )) {
    assertHolds(value, 1, "float64");
    assertHolds(slope, 2, "float32");
  }
  const minus = (x, level) => x.subtract(level);
  const at = [f64(1700000000), 1700000001.5];
  const [difference, pullback] = np.vjp(minus, ...at);
  assertHolds(difference, -1.5);
  assertHolds(pullback(1)[1], -1, "float32");
  assert.equal(JSON.stringify(np.jvp(minus, at, [1, 3])), "[-1.5,-2]");
  for (const result of np.value_and_grad(cube)(0.1)) assert.equal(result.dtype, "float32");
});

test("a number to differentiate by that is only branched on is refused", () => {
  const f = (x, k) => (k === 0 || k === 0n ? x : x.multiply(100)).sum();
  const x = np.array([1]);
  assertThrows(() => np.vjp(f, x, 0), np.TraceError, /^vjp: .*BigInt/);
  assertThrows(() => np.jvp(f, [x, 0], [x, 0]), np.TraceError, /^jvp: .*BigInt/);
  assertThrows(() => np.grad(({ w, k }) => f(w, k))({ w: x, k: 0 }), np.TraceError);
  assertHolds(np.vjp(f, x, 0n)[0], 1);
  assertHolds(np.jvp(f, [x, 0n], [x, 0n])[1], 1);
  assertHolds(np.grad((k) => k)(2), 1);
  assertHolds(np.grad((k) => x.multiply(k.item()).sum())(2), 0);
  assertHolds(np.grad(() => x.sum())(np.array(2)), 0);
});
