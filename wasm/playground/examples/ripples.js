// Drops on a pond, lit by automatic differentiation.
// Change a number, and press Ctrl+Enter.

const x = np.linspace(-1.5, 1.5, 600);
const y = np.linspace(-1, 1, 400);

function height([x, y]) {
  const drop = (left, top, waves) => {
    const r = np.hypot(x.subtract(left), y.subtract(top));
    return np.cos(r.multiply(waves)).divide(np.exp(r.multiply(1.6)));
  };
  return drop(-0.6, -0.2, 34).add(drop(0.7, 0.3, 26));
}

// The slope at every pixel, from one call.
const grid = np.meshgrid([x, y]);
const [dx, dy] = np.grad((grid) => height(grid).sum())(grid);
const light = np.tanh(dx.add(dy).divide(28));

const cmap = "0d0628 31188c 7c5cff ff9a76 fff3d6";
show.chans("The pond", light, { cmap });
show.plt("Its heights", height(grid));
show("light", light);
