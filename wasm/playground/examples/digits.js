// Trains a neural network to read handwritten digits, and then yours.

const digits = np.load_npz(await read("digits.npz"));
const { device } = np.get_context();
const rng = new np.random.Generator(0);
const order = rng.permutation(1797);
const images = digits.get("images").to(device).get(order).divide(16);
const labels = digits.get("labels").to(device).get(order);
const [train, test] = [np.slice(1400), np.slice(1400, null)];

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
const guess = (x) => scores(model, x).argmax(1);

for (let epoch = 1; epoch <= 30; epoch++) {
  for (const rows of rng.permutation(1400).reshape([-1, 200])) {
    model = np.scope(() => step(model, rows));
  }
  history.training.push(await number(loss(model, train)));
  history.test.push(await number(loss(model, test)));
  const right = guess(images.get(test)).equal(labels.get(test));
  const percent = 100 * (await number(right.mean()));

  show("Epoch", epoch);
  show("Test accuracy", `${percent.toFixed(1)}%`);
  await show.curves("Loss", history, { range: [1, epoch], log: true });
}

const answer = async (x) => show("It reads", await number(guess(x)));
show.pad("Draw a digit", 8, answer);
show("It reads", "?");

const sample = images.get(np.slice(1400, 1410));
const guesses = (await guess(sample).data()).join(", ");
const row = sample.transpose([1, 0, 2]).reshape([8, -1]);
const cmap = "000000 1b1040 fff3d6";
show.chans(`It reads these test digits as ${guesses}`, row, { cmap });
show.download("model.npz", np.flatten_tree(model));
