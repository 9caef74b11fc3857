// The archive as a user meets it: installed with npm into an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

const app = fs.mkdtempSync(join(tmpdir(), "app-"));
after(() => fs.rmSync(app, { recursive: true }));

const run = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });
const write = (name, text) => fs.writeFileSync(join(app, name), text);
const tool = (group, name) =>
  join(dirname(fs.realpathSync(`../weft_npm_${group}/package.json`)), "node_modules/.bin", name);

write("package.json", '{"type": "module"}');
run("npm", "install", "--offline", "--no-audit", "--cache=.npm", fs.realpathSync("wasm/weft.tgz"));

const IMPORT = 'import * as np from "weft";';
const NINE = "np.grad((x) => x.square())(4.5).item()";

test("it runs in Node, and prints nothing of its own", () => {
  write("main.js", `${IMPORT} console.log(${NINE});`);
  assert.equal(run("node", "main.js"), "9\n");
});

test("it runs in a worker", () => {
  const threads = 'import { parentPort, Worker } from "node:worker_threads";';
  write("worker.js", `${threads} ${IMPORT} parentPort.postMessage(${NINE});`);
  write("parent.js", `${threads} new Worker("./worker.js").on("message", console.log);`);
  assert.equal(run("node", "parent.js"), "9\n");
});

test("Vite bundles it for a page, with the module as an asset", () => {
  write("page.js", `${IMPORT} console.log(${NINE});`);
  write("index.html", '<script type="module" src="page.js"></script>');
  write("vite.config.js", 'export default { base: "./", build: { modulePreload: false } };');
  run(tool("vite", "vite"), "build");
  const script = fs.readFileSync(join(app, "dist/index.html"), "utf8").match(/src="(.*?)"/)[1];
  assert.equal(run("node", join("dist", script)), "9\n");
});

test("its declarations accept right use and refuse wrong use", () => {
  fs.copyFileSync("tests/wasm/typed_use.ts", join(app, "typed_use.ts"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(tool("typescript", "tsc"), ...options, "typed_use.ts"), "");
});

test("all that a page downloads is at most 1.4 MB gzipped, and names no package", () => {
  const dist = join(app, "node_modules/weft/dist");
  const names = fs
    .readdirSync(dist, { recursive: true })
    .filter((name) => /\.(js|wasm)$/.test(name));
  const files = names.map((name) => fs.readFileSync(join(dist, name)));
  const size = files.reduce((total, file) => total + gzipSync(file).length, 0);
  assert.ok(names.includes("weft.wasm") && size <= 1.4e6, `${size} bytes`);
  for (const file of files)
    assert.doesNotMatch(file.toString("latin1"), /^(im|ex)port .* from "[^.]/m);
});
