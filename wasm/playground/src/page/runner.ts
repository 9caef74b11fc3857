// Runs the editor's code in a worker, and shows what that reports.

import type { Device, Failure, Job, Report } from "../protocol.ts";
import { byId } from "./dom.ts";
import { editor } from "./editor.ts";
import { results } from "./results.ts";

type State = "running" | "finished" | "stopped" | "failed";

const status = byId("status");
const notice = byId("notice");
const cpu = byId<HTMLInputElement>("cpu");

/** It outlives its module, whose timers and pads may still have something to show. */
let worker: Worker | undefined;

const device = (): Device => (cpu.checked ? "CPU" : "WebGPU");

function enter(state: State, text: string): void {
  document.body.dataset.state = state;
  status.textContent = text;
}

function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

function fail(failure: Failure, { code }: Job): void {
  stop();
  results.showFailure(failure, code);
  if (editor.code === code) editor.markError(failure.line);
  enter("failed", `Failed on ${device()}`);
}

function receive(report: Report, job: Job): void {
  switch (report.type) {
    case "no-webgpu":
      cpu.checked = true;
      notice.textContent = `WebGPU is not available, so this runs on the CPU. ${report.reason}`;
      enter("running", `Running on ${device()}`);
      break;
    case "results":
      results.show(report.results, {
        width: job.width,
        send: (drawing) => worker?.postMessage(drawing),
      });
      break;
    case "finished":
      enter("finished", `Finished on ${report.device} in ${duration(report.milliseconds)}`);
      break;
    case "failed":
      fail(report.failure, job);
      break;
  }
}

export function stop(): void {
  worker?.terminate();
  worker = undefined;
  results.freeze();
  if (document.body.dataset.state === "running") enter("stopped", "Stopped");
}

export function run(files: File[]): void {
  stop();
  results.clear();
  notice.replaceChildren();
  editor.markError(undefined);
  enter("running", `Running on ${device()}`);

  const job: Job = { code: editor.code, device: device(), files, width: results.width };
  worker = new Worker(new URL("../worker/main.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Report>) => receive(data, job);
  worker.onerror = () => fail({ name: "Error", message: "The worker could not be loaded." }, job);
  worker.postMessage(job);
}
