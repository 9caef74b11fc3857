// Hands what is drawn on the page to the code's listeners.

import type { Content, Drawing } from "../protocol.ts";
import * as np from "../vendor/weft/index.js";

const MAX_SIZE = 128;

const listeners: ((ink: Float32Array) => unknown)[] = [];

addEventListener("message", ({ data }: MessageEvent<Drawing>) => listeners[data.pad]?.(data.ink));

export function pad(size: number, listener: (drawing: np.Array) => unknown): Content {
  if (!Number.isInteger(size) || size < 1 || size > MAX_SIZE || typeof listener !== "function") {
    throw new TypeError(`show.pad: needs a title, a size from 1 to ${MAX_SIZE}, and a function`);
  }
  listeners.push((ink) => listener(np.array(ink, { shape: [size, size] })));
  return { kind: "pad", pad: listeners.length - 1, size };
}
