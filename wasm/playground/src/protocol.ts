// What the page and its worker say to each other.

export type Device = "CPU" | "WebGPU";

/** The first message that a worker gets. */
export interface Job {
  code: string;
  device: Device;
  files: File[];
  /** The room for a drawing, in CSS pixels. */
  width: number;
}

/** Each later one. */
export interface Drawing {
  pad: number;
  ink: Float32Array;
}

export interface Curves {
  series: [name: string, values: number[]][];
  /** The positions of the first and the last value. By default they count from 0. */
  range?: [number, number];
  log?: boolean;
}

export type Content =
  | { kind: "log" | "warning" | "summary" | "value"; text: string }
  | { kind: "picture"; image: ImageData }
  | { kind: "histogram" | "graph"; svg: string }
  | ({ kind: "curves" } & Curves)
  | { kind: "pad"; pad: number; size: number }
  | { kind: "download"; bytes: Uint8Array<ArrayBuffer>; hash: string };

export interface Result {
  /** Results are shown in this order, and one replaces an earlier one of the same place. */
  place: number;
  title: string;
  content: Content;
}

export interface Failure {
  name: string;
  message: string;
  /** In the job's code, counted from 1. */
  line?: number;
}

export type Report =
  | { type: "no-webgpu"; reason: string }
  | { type: "results"; results: Result[] }
  | { type: "finished"; device: string; milliseconds: number }
  | { type: "failed"; failure: Failure };
