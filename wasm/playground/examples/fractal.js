// A Julia set: how long z → z² + c stays small, from each starting point.

const c = { re: -0.8, im: 0.156 };
const [re, im] = np.meshgrid([
  np.linspace(-1.6, 1.6, 600),
  np.linspace(-1, 1, 375),
]);

// jit turns ten steps into one plan.
const advance = np.jit(({ re, im, age }) => {
  for (let i = 0; i < 10; i++) {
    [re, im] = [
      re.square().subtract(im.square()).add(c.re).clip(-99, 99),
      re.multiply(im).multiply(2).add(c.im).clip(-99, 99),
    ];
    age = age.add(np.reciprocal(re.square().add(im.square()).add(1)));
  }
  return { re, im, age };
});

const cmap = "0d0628 31188c 7c5cff ff9a76 fff3d6";
let z = { re, im, age: np.zeros_like(re) };
for (let steps = 10; steps <= 200; steps += 10) {
  z = advance(z);
  const shade = z.age.divide(steps).sqrt().multiply(2).subtract(1);
  // Showing a title again replaces its result.
  await show.chans("The Julia set of c", shade, { cmap });
  show("Steps", steps);
}
