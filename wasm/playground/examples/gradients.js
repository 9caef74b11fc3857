// Transforms compose: grad differentiates, and vmap maps over an axis.

const f = (x) => np.tanh(x);
const f1 = np.grad(f);
const f2 = np.grad(f1);
const f3 = np.grad(f2);

const xs = np.linspace(-4, 4, 200);
const curves = {
  tanh: f(xs),
  first: np.vmap(f1)(xs),
  second: np.vmap(f2)(xs),
  third: np.vmap(f3)(xs),
};
show.curves("tanh and its derivatives", curves, { range: [-4, 4] });

// Whatever is computed from a variable remembers how.
const w = np.variable([0.5, -1, 2], "w");
const x = np.constant([1, 2, 3], "x");
const loss = np.named(np.dot(w, x).add(w.square().sum()), "loss");

show.graph("How the loss is computed", loss);
show("Its gradient, x + 2w", np.gradients(loss, [w])[0]);
