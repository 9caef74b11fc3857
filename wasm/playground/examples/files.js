// Drop .npy or .npz files on this page, or press "Open file".
// They are read in your browser, and sent nowhere.

// Files may hold float64, which WebGPU lacks.
np.set_context({ device: "CPU" });

function look(title, x) {
  show(title, x);
  if (x.size < 2 || !/^(u?int|b?float|bool)/.test(x.dtype)) return;
  show.plt(`${title}: histogram`, x, { center: "range" });

  const values = x.astype(np.float64);
  const finite = np.where(np.isfinite(values), values, 0);
  const scaled = values.divide(finite.abs().max().maximum(1e-300));
  if (x.ndim === 3 && [3, 4].includes(x.shape[2])) {
    show.rgb(`${title}: picture`, scaled, { channels_last: true });
  } else if (x.ndim >= 2) {
    const matrices = scaled.reshape([-1, ...x.shape.slice(-2)]);
    const corner = matrices.get(np.slice(48), np.slice(512), np.slice(512));
    const part = corner.size < x.size ? "a part of it" : "picture";
    show.chans(`${title}: ${part}`, corner);
  }
}

// A damaged file or member does not hide the others.
async function attempt(title, action) {
  try {
    await action();
  } catch (error) {
    console.warn(`${title}: ${error.message}`);
  }
}

for (const name of files.length > 0 ? files : ["digits.npz"]) {
  await attempt(name, async () => {
    const bytes = await read(name);
    if (!/\.npz$/i.test(name)) return look(name, np.load(bytes));

    const archive = np.load_npz(bytes);
    for (const key of archive.keys()) {
      const title = `${name} › ${key}`;
      await attempt(title, () => np.scope(() => look(title, archive.get(key))));
    }
  });
}
