import type { ArrayLike, NDArray } from "./ndarray.ts";
import { row } from "./registry.ts";

export interface Context {
  /** Where new arrays are made. */
  device: string;
  /** Whether default dtypes have 32 bits, or 64 as NumPy's do. */
  precision: "single" | "numpy";
}

export interface Stats {
  /** Passes over data. Fused operations count once. */
  kernels: number;
  compilations: number;
  transfers: number;
  /** Held by arrays now. */
  live_bytes: number;
  peak_bytes: number;
  /** Freed, and kept for reuse. */
  pooled_bytes: number;
  allocated_bytes: number;
  /** Held by plans now. */
  plan_bytes: number;
  /** Modules of WebAssembly that have been generated for kernels, and what they hold now. */
  generated_kernels: number;
  code_bytes: number;
}

export const get_context: () => Context = row("get_context");

/** A field that is not named keeps its value. */
export const set_context: (changes: Partial<Context>) => void = row("set_context");

/** @internal Calls `body` with the CPU as the context's device. */
export function onHost<Result>(body: () => Result): Result {
  const { device } = get_context();
  set_context({ device: "CPU" });
  try {
    return body();
  } finally {
    set_context({ device });
  }
}

/** What the module has done since it started, or since `reset_stats`. */
export const stats: () => Stats = row("stats");

/** The elements in C order as text, which is how to read an array of strings or dates. */
export const to_strings: (a: ArrayLike) => string[] = row("to_strings");

const evaluate = row("eval");

/** Computes the arrays now. */
export function eval_(...arrays: NDArray[]): void {
  evaluate(arrays);
}
