// Compiled against the installed package, and never run.

import * as np from "weft";

const x: np.Array = np.arange(8).reshape([2, 4]).astype(np.float32);
np.sum(x, 1, { keepdims: true }).add(1).get(0, np.slice(1, null), np.newaxis).set([0, 1], 5);
np.var({ a: x, ddof: 1 });
np.array(new Float32Array(6), { shape: [2, 3] }).std({ axis: [0, 1] });
const [counts, edges] = np.histogram(x, 10);
np.linalg.slogdet(np.outer(counts, edges)).sign.item().toFixed();
new np.random.Generator(0).normal([3], { scale: 2 }).sum();

const loss = (model: { w: np.Array }, scale: np.Array) => np.sum(model.w).multiply(scale);
const gradient: { w: np.Array } = np.jit(np.grad(loss))({ w: x }, 0.5);
np.grad(loss, { argnums: [0, 1] })({ w: x }, 2)[1].item();
new np.nn.Adam().update({ w: x }, gradient).w.tolist();
using file = np.load_npz(np.savez({ x }));
np.digest(file).then((hash) => hash.length);
using profile = new np.Profile();
np.debug_print(np.explain(loss, { w: x }, 0.5) + profile.trace(), x);

const [state, sums] = np.scan(
  ({ sum, count }, row) => [{ sum: sum.add(row), count: count.add(1) }, [sum, 1]],
  { sum: np.zeros(4), count: 0n },
  x,
  { reverse: true },
);
state.count.add(sums[0]).add(sums[1]);
np.scan(([a, b]) => [[b, a.add(b)], null], [0, 1], null, { length: 5 })[0][1].item();
np.fori_loop(0, 9, (i, total) => total.add(i), 0).item();
np.while_loop(
  (s) => s.done.logical_not(),
  (s) => ({ ...s, done: true }),
  { x, done: false },
).x.sum();
np.cond(
  x.any(),
  (a, k) => ({ y: a.multiply(k + 1) }),
  () => ({ y: 0 }),
  x,
  2,
).y.item();
np.grad(np.checkpoint(loss))({ w: x }, 2).w.sum();
np.custom_jvp(
  (a: np.Array) => a.square(),
  ([a], [da]) => [a.square(), a.multiply(da)],
)(2).item();
np.host_function((a: np.Array, k: number) => [a.item(), k], { shape: [2] })(x, 2).sum();
np.host_function((a: np.Array) => ({ n: a.size }), { like: { n: x } })(x).n.sum();
np.host_function((a: np.Array) => console.log(a), { like: null })(x);

const decompose = (a: np.Array) => np.linalg.svd(a);
const [left, singular] = np.jit(decompose)(x);
const [, rebuilt] = np.checkpoint(decompose)(left.multiply(singular));
np.vmap(decompose)(rebuilt).S.sum();
np.vjp((a: np.Array) => np.linalg.slogdet(a), x)[1]({ sign: 0, logabsdet: 1 })[0].sum();
np.fori_loop(0, 2, (_, [Q, R]) => ({ Q: R, R: Q }), np.linalg.qr(x));
const [, , right] = np.jit(np.linalg.svd)(x);
np.vmap(np.grad(np.sin))(right).add(np.checkpoint(np.sum)(x, 0));
np.jit(np.sum)(x, 1, { keepdims: true }).item();

// @ts-expect-error: the body must return the whole carry.
np.fori_loop(0, 9, (_, { a }) => ({ a }), { a: 0, b: 0 });
// @ts-expect-error: the body of scan returns a pair.
np.scan((sum, row) => sum.add(row), 0, x);
// @ts-expect-error: a condition is an array.
np.while_loop((n) => n.size < 3, np.square, x);
const boxed = () => ({ y: x });
// @ts-expect-error: the branches return one form.
np.cond(true, boxed, () => x);
np.cond(true, np.square, np.negative, x).sum();
// @ts-expect-error: the result has the form of `like`.
np.host_function(() => ({ m: 1 }), { like: { n: x } });
// @ts-expect-error: a misspelt option.
np.sum(x, { keepdim: true });
// @ts-expect-error: a missing argument.
np.matmul(x);
// @ts-expect-error: a list of arrays is not an array.
np.split(x, 2).sum();
// @ts-expect-error: explain takes all the arguments of the function.
np.explain(loss, { w: x });
// @ts-expect-error: the gradient has the form of the argument.
np.grad(loss)({ w: x }, 1).b;
