// The npm package in a browser, in each of the ways that the guide names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { browserTests, serve } from "./browser.js";

const app = fs.mkdtempSync(join(tmpdir(), "app-"));
after(() => fs.rmSync(app, { recursive: true }));

const run = (program, ...args) => execFileSync(program, args, { cwd: app });
const pageOf = (script) => `<!doctype html><link rel="icon" href="data:,"><body>
<script type="module">${script}</script>`;

// Gradients, DEFLATE, Web Crypto and ImageData.
const ANSWER = `[
  np.grad((x) => x.square())(4.5).item(),
  (await np.digest(np.load_npz(np.savez_compressed({ x: np.arange(3) })))).slice(0, 12),
  np.rgb(np.ones([3, 2, 2])) instanceof ImageData,
].join()`;
const EXPECTED = "9,34158ab2ce0e,true";

const PLAIN = 'import * as np from "./node_modules/weft/dist/index.js";';
const BUNDLED = 'import * as np from "weft";';
const TELL = `document.body.append(Object.assign(document.createElement("output"), { value }));`;
const inPage = (start) => pageOf(`${start} const value = ${ANSWER}; ${TELL}`);
const inWorker = (script) =>
  pageOf(`const worker = new Worker(new URL("${script}", import.meta.url), { type: "module" });
  worker.onmessage = ({ data: value }) => { ${TELL} };
  worker.postMessage("sent while weft loads");`);
const REPLY = `onmessage = async () => postMessage(${ANSWER});`;

for (const [name, text] of Object.entries({
  "package.json": '{"type": "module"}',
  "empty.html": pageOf(""),
  "plain.html": inPage(PLAIN),
  "plain_worker.html": inWorker("./plain_worker.js"),
  "plain_worker.js": `${PLAIN} ${REPLY}`,
  "vite.html": inPage(BUNDLED),
  "vite_worker.html": inWorker("./vite_worker.js"),
  "vite_worker.js": `${BUNDLED} ${REPLY}`,
  "vite.config.js": `export default {
    base: "./",
    worker: { format: "es" },
    build: { rollupOptions: { input: ["vite.html", "vite_worker.html"] } },
  };`,
})) {
  fs.writeFileSync(join(app, name), text);
}
run("npm", "install", "--offline", "--no-audit", "--cache=.npm", fs.realpathSync("wasm/weft.tgz"));
const tools = dirname(fs.realpathSync("../weft_npm_vite/package.json"));
run(join(tools, "node_modules/.bin/vite"), "build");

const SERVER = [process.execPath, "wasm/playground/src/host/serve.ts", app];
const [site, otherSite] = [await serve(...SERVER), await serve(...SERVER)];
const test = browserTests(site);

for (const [where, path] of Object.entries({
  "in a page with no bundler": "plain.html",
  "in a module worker": "plain_worker.html",
  "in a page that Vite built": "dist/vite.html",
  "in a worker that Vite built": "dist/vite_worker.html",
})) {
  test(`it runs ${where}`, async (page) => {
    await page.goto(path);
    assert.equal(await page.locator("output").textContent(), EXPECTED);
  });
}

test("these tests notice a worker's complaints and requests elsewhere", async (page, problems) => {
  await page.goto("empty.html");
  const code = `console.error("wrong"); fetch("${otherSite}empty.html", { mode: "no-cors" });`;
  await Promise.all([
    page.context().waitForEvent("console"),
    page.context().waitForEvent("request", (request) => request.url().includes(otherSite)),
    page.evaluate((code) => {
      globalThis.worker = new Worker(URL.createObjectURL(new Blob([code])));
    }, code),
  ]);
  assert.deepEqual(problems.splice(0).sort(), [
    "console: wrong",
    `request: ${otherSite}empty.html`,
  ]);
});
