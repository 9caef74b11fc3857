// Two chemicals react and spread (the Gray-Scott model), and coral grows.
// For worms and spots, try a feed of 0.03 and a kill of 0.06.

const [feed, kill] = [0.055, 0.062];

function spread(a, rate) {
  const along = (axis) => np.roll(a, 1, axis).add(np.roll(a, -1, axis));
  return along(0).add(along(1)).subtract(a.multiply(4)).multiply(rate).add(a);
}

const advance = np.jit(([u, v]) => {
  for (let i = 0; i < 20; i++) {
    const reaction = u.multiply(v).multiply(v);
    const fed = np.subtract(1, u).multiply(feed);
    const lost = v.multiply(feed + kill);
    u = spread(u, 0.2).subtract(reaction).add(fed);
    v = spread(v, 0.1).add(reaction).subtract(lost);
  }
  return [u, v];
});

const rng = new np.random.Generator(0);
const spots = rng.uniform([20, 30]).less(0.03).astype(np.float32);
const seeds = np.kron(spots, np.ones([8, 8]));
let state = [np.ones_like(seeds), seeds.multiply(0.5)];

const cmap = "0d0628 31188c 7c5cff ff9a76 fff3d6";
for (let steps = 20; steps <= 3000; steps += 20) {
  // scope frees all that it makes, except what it returns.
  state = np.scope(() => advance(state));
  const shade = np.tanh(state[1].multiply(3.5)).multiply(2).subtract(1);
  await show.chans("Coral", shade.clip(-1, 1), { cmap });
  show("Steps", steps);
}
