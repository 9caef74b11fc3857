// Tests in Chromium that fail on any complaint in its console, or request to another host.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** Only a hang takes this long. */
const PATIENCE_MS = 300_000;

/** Chromium's own warning when there is no WebGPU, which a page cannot avoid. */
const NO_ADAPTER = "No available adapters.";

/** Requests to other hosts are still seen, but never leave the machine. */
const OFFLINE = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

const stops = [];
after(() => Promise.all(stops.map((stop) => stop())));

/** Starts a server for the rest of the file, and gives the address that it prints. */
export async function serve(program, ...args) {
  const stdio = ["ignore", "pipe", "inherit"];
  const server = spawn(program, [...args, "--port=0"], { detached: true, stdio });
  const closed = once(server, "close");
  for await (const line of createInterface(server.stdout)) {
    stops.push(() => process.kill(-server.pid, "SIGINT") && closed);
    return line.match(/http:\S+/)[0];
  }
  throw new Error(`${program} ended without serving`);
}

function watch(context, site) {
  const problems = [];
  context.on("weberror", (uncaught) => problems.push(`uncaught: ${uncaught.error().message}`));
  // What WebGPU refuses is only a warning.
  context.on("console", (message) => {
    const complains = ["error", "warning"].includes(message.type());
    if (complains && message.text() !== NO_ADAPTER) problems.push(`console: ${message.text()}`);
  });
  context.on("request", (request) => {
    const { origin } = new URL(request.url());
    if (origin !== new URL(site).origin) problems.push(`request: ${request.url()}`);
  });
  return problems;
}

/**
 * A `test` whose body gets a fresh page on `site`, and the problems seen so far, of which none may
 * be left at its end. Its options are those of a Playwright context.
 */
export function browserTests(site, flags = []) {
  let launched;
  stops.push(async () => (await launched)?.close());

  return (name, body, options = {}) =>
    test(name, { skip: process.env.NO_CHROMIUM }, async (t) => {
      const args = [...OFFLINE, ...flags];
      launched ??= chromium.launch({ executablePath: process.env.CHROMIUM, args });
      const context = await (await launched).newContext({ baseURL: site, ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const problems = watch(context, site);
      try {
        await body(await context.newPage(), problems);
      } finally {
        await context.close();
        for (const problem of problems) t.diagnostic(problem);
      }
      assert.deepEqual(problems, []);
    });
}
