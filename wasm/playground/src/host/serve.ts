/// <reference types="node" />

// Serves a folder to this machine alone, with none of the headers that a static host may lack.
//
// Usage: node serve.ts FOLDER [--port=8000]    (port 0 takes any that is free)

import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { parseArgs } from "node:util";

const HOST = "127.0.0.1";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

function quit(error: unknown): never {
  console.error(`${(error as Error).message}\nChoose a port with --port=N, or any with --port=0.`);
  process.exit(2);
}

/** Requests are only looked up in this, so none can name a file outside the folder. */
function filesOf(folder: string): Map<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [`/${name}`, readFileSync(join(folder, name))]));
}

function serve(files: Map<string, Buffer>, port: number): void {
  const server = createServer(({ url = "/" }, response) => {
    const path = url.replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const body = files.get(path);
    const type = body ? (TYPES[extname(path)] ?? "application/octet-stream") : "text/plain";
    response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body ?? "Not found\n");
  });
  server.on("error", quit).listen(port, HOST, () => {
    console.log(`Serving http://${HOST}:${(server.address() as AddressInfo).port}/`);
  });
}

try {
  const { values, positionals } = parseArgs({
    options: { port: { type: "string", default: "8000" } },
    allowPositionals: true,
  });
  serve(filesOf(positionals[0] as string), Number(values.port));
} catch (error) {
  quit(error);
}
