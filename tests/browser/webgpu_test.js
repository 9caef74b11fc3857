// The playground in a browser that has WebGPU.

import assert from "node:assert/strict";
import { browserTests } from "./browser.js";
import { choose, EXAMPLES, finishes, outcome, run, site, textOf, visit } from "./playground.js";

const test = browserTests(site, ["--enable-unsafe-webgpu"]);

async function visitOnWebGpu(page) {
  await visit(page);
  await page.getByRole("radio", { name: "WebGPU" }).check();
  await finishes(page, "WebGPU");
}

for (const [name, check] of Object.entries(EXAMPLES)) {
  test(`the example "${name}" runs on WebGPU`, async (page) => {
    await visitOnWebGpu(page);
    await choose(page, name);
    await finishes(page, "WebGPU");
    await check(page, "WebGPU");
  });
}

test("a read that cannot wait fails on WebGPU, and works back on the CPU", async (page) => {
  await visitOnWebGpu(page);
  await run(page, 'show("sum", np.ones(3).sum().item());');
  assert.match(await outcome(page), /^Failed on WebGPU: DeviceError.*await/);

  await page.getByRole("radio", { name: "CPU" }).check();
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
