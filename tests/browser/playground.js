// What a visitor does in the playground, and what each example must show on any device.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { serve } from "./browser.js";

export const site = await serve("wasm/playground/serve");

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const editor = (page) => page.getByLabel("Code", { exact: true });
export const result = (page, title) => page.getByRole("figure", { name: title, exact: true });
export const textOf = (page, title) => result(page, title).locator("pre").textContent();

/** Waits for the run to end, and gives its status and any failure. */
export async function outcome(page) {
  await page.locator("[data-state=finished], [data-state=failed], [data-state=stopped]").waitFor();
  return (await page.locator("#status, .failure").allTextContents()).join(": ");
}

export async function finishes(page, device = "CPU") {
  assert.match(await outcome(page), new RegExp(`^Finished on ${device} in`));
}

/** Opens the page, and waits for its example. */
export async function visit(page, hash = "") {
  await page.goto(`/${hash}`);
  await finishes(page);
}

export async function run(page, code) {
  await editor(page).fill(code);
  await button(page, "Run").click();
}

/**
 * Follows the link of an example that the address does not name yet, and waits until its run has
 * begun. The first example is marked as current even before, so that mark alone would not do.
 */
export async function choose(page, name) {
  await Promise.all([page.waitForEvent("worker"), page.getByRole("link", { name }).click()]);
  await page.locator("[aria-current]", { hasText: name }).waitFor();
}

/** Saves a download, checks it against the hash beside it, and gives its bytes. */
export async function download(page, name) {
  const link = page.getByRole("link", { name: `Download ${name}` });
  const [file] = await Promise.all([page.waitForEvent("download"), link.press("Enter")]);
  assert.equal(file.suggestedFilename(), name);
  const bytes = readFileSync(await file.path());
  const shown = await result(page, name).locator("code").textContent();
  assert.equal(shown, createHash("sha256").update(bytes).digest("hex"));
  return bytes;
}

/** A picture's red, green, blue and alpha bytes. */
export async function pixelsOf(page, title) {
  const base64 = await result(page, title)
    .locator("canvas")
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint8Array(data).toBase64();
    });
  return new Uint8Array(Buffer.from(base64, "base64"));
}

/** Clears the pad, and draws a line through points that run from 0 to 1. */
export async function draw(page, points) {
  await button(page, "Clear").click();
  const pad = page.getByRole("img", { name: "Drawing pad" });
  await pad.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await pad.boundingBox();
  for (const [i, [across, down]] of points.entries()) {
    await page.mouse.move(x + across * width, y + down * height);
    if (i === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

async function assertColourful(page, title) {
  const colours = new Set(new Uint32Array((await pixelsOf(page, title)).buffer)).size;
  assert.ok(colours > 100, `${title} has ${colours} colours`);
}

// biome-ignore format: a line for each digit
const HANDWRITING = {
  0: [[0.5, 0.1], [0.3, 0.25], [0.25, 0.6], [0.4, 0.9], [0.6, 0.9], [0.75, 0.6], [0.7, 0.25], [0.5, 0.1]],
  1: [[0.5, 0.2], [0.5, 0.8]],
  2: [[0.3, 0.25], [0.45, 0.1], [0.65, 0.2], [0.6, 0.5], [0.3, 0.9], [0.8, 0.9]],
  7: [[0.2, 0.15], [0.75, 0.15], [0.4, 0.9]],
};

/** By the name of each example's link. */
export const EXAMPLES = {
  async Ripples(page, device) {
    await assertColourful(page, "The pond");
    assert.match(await result(page, "Its heights").locator("svg").textContent(), /max=1\.0/);
    assert.match(await textOf(page, "light"), new RegExp(`^Array\\[400, 600\\] .* ${device}`));
  },

  async Arrays(page) {
    assert.match(await textOf(page, "a @ a.T + 1"), /\[\[6, 15\], \[15, 51\]\]$/);
    assert.match(await textOf(page, "log(a - 1)"), /-Inf! NaN!/);
    assert.match(await result(page, "The sum of six").textContent(), /σ=1\.4/);
    await download(page, "a.npz");
  },

  async Gradients(page) {
    assert.equal(await result(page, "tanh and its derivatives").locator(".line").count(), 4);
    const nodes = result(page, "How the loss is computed").locator(".node text:first-of-type");
    assert.ok(await nodes.first().evaluate((text) => text.getBBox().width > 0), "it is drawn");
    const names = (await nodes.allTextContents()).sort();
    assert.deepEqual(names, ["dot_0", "loss", "square_0", "sum_0", "w", "x"]);
    assert.match(await textOf(page, "Its gradient, x + 2w"), /\[2\.000, 0\., 7\.000\]$/);
  },

  async Fractal(page) {
    assert.equal(await textOf(page, "Steps"), "200");
    await assertColourful(page, "The Julia set of c");
  },

  async Coral(page) {
    assert.equal(await textOf(page, "Steps"), "3000");
    await assertColourful(page, "Coral");
  },

  async "Train a classifier"(page) {
    const accuracy = Number.parseFloat(await textOf(page, "Test accuracy"));
    assert.ok(accuracy > 94, `${accuracy}%`);
    const curve = await result(page, "Loss").locator(".line").first().getAttribute("d");
    const depths = curve.match(/(?<= )[\d.]+/g).map(Number);
    assert.equal(depths.length, 30);
    assert.ok(depths.at(-1) > depths[0], "the loss falls");
    assert.ok((await download(page, "model.npz")).includes("hidden.w.npy"));

    for (const [digit, points] of Object.entries(HANDWRITING)) {
      const before = await textOf(page, "It reads");
      await draw(page, points);
      await result(page, "It reads").filter({ hasNotText: before }).waitFor();
      assert.equal(await textOf(page, "It reads"), digit);
    }
  },
};
