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
