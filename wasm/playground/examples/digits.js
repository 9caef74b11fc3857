// Trains a neural network to read handwritten digits.

const digits = np.load_npz(await read("digits.npz"));
const { device } = np.get_context();
const images = digits.get("images").to(device).divide(16);
const labels = digits.get("labels").to(device);
const [train, test] = [np.slice(1400), np.slice(1400, null)];

const rng = new np.random.Generator(0);
const layer = (inputs, outputs) => ({
  w: rng.normal([inputs, outputs], { scale: inputs ** -0.5 }),
  b: np.zeros(outputs),
});
const dense = ({ w, b }, x) => np.matmul(x, w).add(b);
const scores = ({ hidden, out }, x) =>
  dense(out, np.nn.relu(dense(hidden, x.reshape([-1, 64]))));
const loss = (model, rows) =>
  np.nn.softmax_cross_entropy(
    scores(model, images.get(rows)),
    labels.get(rows),
  );

// The loss, its gradient and the update become one plan.
const adam = new np.nn.Adam({ learning_rate: 0.01 });
const step = np.jit((model, rows) =>
  adam.update(model, np.grad(loss)(model, rows)),
);

let model = { hidden: layer(64, 96), out: layer(96, 10) };
const history = { training: [], test: [] };
const number = async (x) => (await x.data())[0];
const guess = () => scores(model, images.get(test)).argmax(1);

for (let epoch = 1; epoch <= 30; epoch++) {
  for (const rows of rng.permutation(1400).reshape([-1, 200])) {
    model = np.scope(() => step(model, rows));
  }
  history.training.push(await number(loss(model, train)));
  history.test.push(await number(loss(model, test)));
  const right = await number(guess().equal(labels.get(test)).mean());

  show("Epoch", epoch);
  show("Test accuracy", `${(100 * right).toFixed(1)}%`);
  await show.curves("Loss", history, { range: [1, epoch], log: true });
}

const sample = images.get(np.slice(1400, 1412));
const guesses = await guess().get(np.slice(12)).data();
show.chans(`It reads these as ${guesses.join(" ")}`, sample, {
  cmap: "000000 1b1040 fff3d6",
});
show.download("model.npz", np.flatten_tree(model));
