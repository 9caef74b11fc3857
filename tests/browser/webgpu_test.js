// The playground in a browser that has WebGPU.

import assert from "node:assert/strict";
import { browserTests } from "./browser.js";
import {
  choose,
  download,
  draw,
  EXAMPLES,
  editor,
  finishes,
  outcome,
  pixelsOf,
  result,
  run,
  site,
  textOf,
  visit,
} from "./playground.js";

const test = browserTests(site, ["--enable-unsafe-webgpu"]);

const device = (page, name) => page.getByRole("radio", { name });

async function visitOnWebGpu(page) {
  await visit(page, "#arrays");
  await device(page, "WebGPU").check();
  await finishes(page, "WebGPU");
}

/** Runs an example with its loop cut short, since a software GPU is slow, and reads each device. */
async function onBothDevices(page, name, limit, read) {
  await visit(page);
  await choose(page, name);
  const code = await editor(page).inputValue();
  assert.equal(code.match(/<= \d+;/g).length, 1);
  await run(page, code.replace(/<= \d+;/, `<= ${limit};`));
  await finishes(page, "CPU");
  const expected = await read();
  await device(page, "WebGPU").check();
  await finishes(page, "WebGPU");
  return [await read(), expected];
}

for (const name of ["Ripples", "Arrays", "Gradients"]) {
  test(`the example "${name}" runs on WebGPU`, async (page) => {
    await visit(page);
    await choose(page, name);
    await device(page, "WebGPU").check();
    await finishes(page, "WebGPU");
    await EXAMPLES[name](page, "WebGPU");
  });
}

for (const [name, title, steps] of [
  ["Fractal", "The Julia set of c", 20],
  ["Coral", "Coral", 40],
]) {
  test(`the example "${name}" draws on WebGPU what it draws on the CPU`, async (page) => {
    const [pixels, expected] = await onBothDevices(page, name, steps, () => pixelsOf(page, title));
    assert.ok(new Set(expected).size > 100);
    assert.equal(pixels.length, expected.length);
    assert.equal(pixels.filter((byte, i) => Math.abs(byte - expected[i]) > 2).length, 0);
  });
}

test("the classifier learns on WebGPU as it does on the CPU", async (page) => {
  const read = async () => Number.parseFloat(await textOf(page, "Test accuracy"));
  const [accuracy, expected] = await onBothDevices(page, "Train a classifier", 2, read);
  assert.ok(accuracy > 75 && Math.abs(accuracy - expected) < 1, `${accuracy}% and ${expected}%`);
  await download(page, "model.npz");
  await draw(page, [
    [0.5, 0.2],
    [0.5, 0.8],
  ]);
  await result(page, "It reads").filter({ hasText: /\d/ }).waitFor();
});

test("a read that cannot wait fails on WebGPU, and works back on the CPU", async (page) => {
  await visitOnWebGpu(page);
  await run(page, 'show("sum", np.ones(3).sum().item());');
  assert.match(await outcome(page), /^Failed on WebGPU: DeviceError.*await/);

  await device(page, "CPU").check();
  await finishes(page, "CPU");
  assert.equal(await textOf(page, "sum"), "3");
});

test("results that nobody awaits come in order, though their arrays are freed", async (page) => {
  await visitOnWebGpu(page);
  await run(page, 'np.scope(() => { show("x", np.arange(3)); show("y", 1); });');
  await finishes(page, "WebGPU");
  assert.deepEqual(await page.locator("figcaption").allTextContents(), ["x", "y"]);
  assert.match(await textOf(page, "x"), /WebGPU.* \[0, 1, 2\]$/);
});
