import type { Job } from "../protocol.ts";
import * as np from "../vendor/weft/index.js";
import { describe } from "./describe.ts";
import { publish, report, settle } from "./outbox.ts";
import { read } from "./read.ts";
import { makeShow } from "./show.ts";
import { once } from "./soon.ts";

async function useWebGpu(): Promise<void> {
  try {
    np.set_context({ device: await np.webgpu() });
  } catch (error) {
    if (!(error instanceof np.DeviceError)) throw error;
    report({ type: "no-webgpu", reason: error.message });
  }
}

function printer(kind: "log" | "warning") {
  return (...values: unknown[]): void => {
    const content = once(describe(values), (text) => ({ kind, text }));
    publish(Symbol(), "", content);
  };
}

/** Runs the module at the address `script`, with the globals that the page's help lists. */
export async function run(script: string, { device, files, width }: Job): Promise<void> {
  if (device === "WebGPU") await useWebGpu();

  const [log, warn] = [printer("log"), printer("warning")];
  Object.assign(console, { log, info: log, debug: log, warn, error: warn });
  Object.assign(globalThis, {
    np,
    show: makeShow(width),
    files: files.map((file) => file.name),
    read: (name: string) => read(files, name),
  });

  const start = performance.now();
  await import(script);
  await settle();
  const milliseconds = performance.now() - start;
  report({ type: "finished", device: np.get_context().device, milliseconds });
}
