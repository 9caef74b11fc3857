// Runs one job. The page starts a fresh worker for each, and stops a job by ending its worker.

import type { Job } from "../protocol.ts";
import { catchFailures } from "./failures.ts";

async function start({ data: job }: MessageEvent<Job>): Promise<void> {
  // A worker has no import map, so an import of the package gets its address instead.
  const weft = JSON.stringify(new URL("../vendor/weft/index.js", import.meta.url));
  const code = job.code.replace(/^(import .* from )["']weft["']/gm, (_, start) => start + weft);
  const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

  catchFailures(script);
  // weft is imported only now, so that a failure to load it is reported too.
  await (await import("./run.ts")).run(script, job);
}

addEventListener("message", start, { once: true });
