// NumPy's functions, with methods in place of operators.

const a = np.arange(6).reshape([2, 3]);
show("a", a);
show("a @ a.T + 1", np.matmul(a, a.T).add(1));
show("a[:, ::-1]", a.get(np.slice(), np.slice(null, null, -1)));

// A summary points out what would be easy to miss.
show("log(a - 1)", np.log(a.subtract(1)));

// Add up a few uniform numbers, and a bell appears.
const rng = new np.random.Generator(0);
const draws = rng.uniform([6, 10000], { low: -1, high: 1 });
show.plt("One draw", draws.get(0));
show.plt("The sum of six", draws.sum(0));

// The same arrays make the same file, and hash, as in C++.
show.download("a.npz", { a });
