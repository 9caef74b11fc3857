// The playground in a browser that has no WebGPU.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { browserTests } from "./browser.js";
import {
  button,
  choose,
  download,
  draw,
  EXAMPLES,
  editor,
  finishes,
  outcome,
  result,
  run,
  site,
  textOf,
  visit,
} from "./playground.js";

execFileSync("tar", ["-xzf", "wasm/weft.tgz", "-C", import.meta.dirname]);
const np = await import("./package/dist/index.js");

const test = browserTests(site);

const MARKUP = '<img src=x onerror="alert(1)">&amp;\\N';

const fileOf = (name, bytes) => ({ name, mimeType: "", buffer: Buffer.from(bytes) });

/** Opens files with the button, by keyboard. */
async function open(page, ...files) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Open file").press("Enter"),
  ]);
  await chooser.setFiles(files);
  await page.locator("[aria-current]", { hasText: "Your files" }).waitFor();
  await finishes(page);
}

for (const [name, check] of Object.entries(EXAMPLES)) {
  test(`the example "${name}" runs at once`, async (page) => {
    await visit(page);
    await choose(page, name);
    await finishes(page);
    await check(page, "CPU");
  });
}

test("every example is tested", async (page) => {
  await page.goto("/");
  const links = await page.getByRole("navigation").getByRole("link").allTextContents();
  assert.deepEqual(links, [...Object.keys(EXAMPLES), "Your files"]);
});

test("asking for WebGPU says why there is none, and runs on the CPU", async (page) => {
  await visit(page);
  await page.getByRole("radio", { name: "WebGPU" }).click();
  await finishes(page, "CPU");
  assert.match(await page.locator("#notice").textContent(), /not available.*adapter/);
  assert.ok(await page.getByRole("radio", { name: "CPU" }).isChecked());
  await EXAMPLES.Ripples(page, "CPU");
});

test("a curve grows while the code runs, and Stop ends a loop that never yields", async (page) => {
  await visit(page);
  await run(page, 'for (const y = []; ; ) show.curves("live", { y: y.push(y.length) && y });');
  await result(page, "live").locator(".line[d*=L]").waitFor();
  const [worker] = page.workers().slice(-1);
  await Promise.all([worker.waitForEvent("close"), button(page, "Stop").click()]);
  assert.equal(await outcome(page), "Stopped");

  await run(page, 'import { ones } from "weft";\nshow("again", ones(2).sum().item());');
  await finishes(page);
  assert.equal(await textOf(page, "again"), "2");
});

test("a pad gives its drawing centred and at full height, until Stop", async (page) => {
  await visit(page, "#arrays");
  await run(page, 'show.pad("pad", 4, (x) => show("ink", x.greater(0).sum(0).tolist().join()));');
  await draw(page, [
    [0.1, 0.1],
    [0.1, 0.3],
  ]);
  assert.equal(await textOf(page, "ink"), "0,4,4,0");
  await button(page, "Stop").click();
  assert.equal(await page.locator(".pad[inert]").count(), 1);
});

test("endless output is cut off, and Escape stops it", async (page) => {
  await visit(page);
  await run(page, "for (let i = 0; ; i++) console.log(i);");
  await page.getByText("Only 500 results are shown.").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await outcome(page), "Stopped");
  assert.equal(await page.locator(".log").count(), 500);
});

test("an error is shown with its line, after the results before it", async (page) => {
  await visit(page);
  await run(page, 'show("before", 1);\nnp.ones(2).add(np.ones(3));');
  assert.match(await outcome(page), /^Failed on CPU: ShapeErroradd: .*Line 2 np\.ones/);
  assert.equal(await textOf(page, "before"), "1");

  await run(page, "\n\nconst = 1;");
  assert.match(await outcome(page), /SyntaxError.*Line 3/);
});

test("a download has the bytes that Node writes", async (page) => {
  await visit(page, "#arrays");
  const expected = np.savez({ a: np.arange(6).reshape([2, 3]) });
  assert.deepEqual(await download(page, "a.npz"), Buffer.from(expected));
});

test("a dropped npy file is summarised and drawn", async (page) => {
  await visit(page);
  const bytes = [...np.save(np.eye(4, { dtype: np.float64 }))];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "eye.npy"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  assert.ok(await page.getByText("Drop .npy or .npz files", { exact: true }).isVisible());
  await page.dispatchEvent("#drop", "drop", { dataTransfer });

  assert.match(await textOf(page, "eye.npy"), /^Array\[4, 4\] f64 n=16 x∈\[0\., 1\.000\]/);
  await finishes(page);
  assert.equal(await page.locator(".histogram, .picture").count(), 2);
  assert.ok(await page.locator("#drop").isHidden());
});

test("a bad file or member is named, and the others still open", async (page) => {
  await visit(page);
  const archive = Buffer.from(np.savez({ bad: np.full([4], 65, np.uint8), good: np.arange(3) }));
  archive[archive.indexOf("AAAA")] = 0;
  const short = np.save(np.ones(100)).slice(0, -8);
  await open(page, fileOf("short.npy", short), fileOf("t.txt", "1,2"), fileOf("two.npz", archive));

  const warnings = await page.locator(".warning").allTextContents();
  assert.equal(warnings.length, 3);
  assert.match(warnings[0], /^short\.npy: .*400.*392/);
  assert.match(warnings[1], /^t\.txt: .*npy/);
  assert.match(warnings[2], /^two\.npz › bad: .*CRC/);
  assert.match(await textOf(page, "two.npz › good"), /\[0, 1, 2\]$/);
});

test("names of files, keys, nodes and curves stay text", async (page) => {
  await visit(page);
  const keys = [MARKUP, "__proto__", "keys"];
  await open(page, fileOf("<b>.npz", np.savez(new Map(keys.map((key) => [key, np.ones(1)])))));
  const captions = await page.locator("figcaption").allTextContents();
  assert.deepEqual(
    captions,
    keys.map((key) => `<b>.npz › ${key}`),
  );

  await run(
    page,
    `const name = ${JSON.stringify(MARKUP)};
    show.graph("graph", np.variable(1, name));
    show.curves("curves", { [name]: [1, 2] });
    throw new Error(name);`,
  );
  await outcome(page);
  for (const part of [".node text", ".legend li", ".failure pre"]) {
    assert.equal(await page.locator(part).first().textContent(), MARKUP);
  }
  assert.equal(await page.locator("main img").count(), 0);
});

test("Graphviz is fetched only for a graph", async (page) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await visit(page);
  assert.ok(!fetched.includes(`${site}vendor/viz.js`));
  await choose(page, "Gradients");
  await finishes(page);
  assert.ok(fetched.includes(`${site}vendor/viz.js`));
});

test("Tab reaches every control and leaves the editor, where Ctrl+Enter runs", async (page) => {
  await visit(page);
  const controls = ["Open file", "Help", "theme", ...Object.keys(EXAMPLES), "Your files"];
  for (const expected of [...controls, "Run", "Stop", "Reset", "cpu", "code", "results"]) {
    await page.keyboard.press("Tab");
    const names = await page.locator(":focus").evaluate((it) => [it.id, it.textContent]);
    assert.ok(names.includes(expected), `${names} in place of ${expected}`);
  }
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Control+A");
  await page.keyboard.type('show("typed",\n6 * 7)');
  await page.keyboard.press("Control+Enter");
  assert.equal(await textOf(page, "typed"), "42");
});

test("an edit outlasts a reload, until Reset", async (page) => {
  await visit(page);
  await run(page, 'show("mine", 1);');
  await page.reload();
  assert.equal(await textOf(page, "mine"), "1");
  await button(page, "Reset").click();
  await result(page, "The pond").waitFor();
  assert.match(await editor(page).inputValue(), /^\/\/ Drops on a pond/);
});

test(
  "nothing is wider than a phone",
  async (page) => {
    await visit(page);
    for (const name of ["Ripples", "Arrays", "Gradients", "Your files"]) {
      await choose(page, name);
      await finishes(page);
      const overflowing = await page
        .locator("html, #editor, #results")
        .evaluateAll((all) => all.filter((it) => it.scrollWidth > 360).map((it) => it.id));
      assert.deepEqual(overflowing, [], name);
    }
  },
  { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
);
