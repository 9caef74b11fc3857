/// <reference lib="dom" preserve="true" />

// Pictures, and how summaries look.

import { takeDelivery } from "./module.ts";
import type { ArrayLike, Int, NDArray } from "./ndarray.ts";
import { scope, unscoped } from "./owned.ts";
import { row } from "./registry.ts";

export interface DisplayOptions {
  /** Digits after the point. */
  precision?: Int;
  /** A float below 10^threshold_min or above 10^threshold_max in magnitude gets an exponent. */
  threshold_min?: Int;
  threshold_max?: Int;
  /** Always, never, or with `null` as the thresholds decide. */
  sci_mode?: boolean | null;
  color?: boolean;
  auto_realize?: boolean;
  indent?: Int;
  deeper_width?: Int;
  plt_seed?: Int;
}

export interface TilingOptions {
  channels_last?: boolean;
  /** The white margin around a tile's frame. */
  gutter_px?: Int;
  /** The black line around a tile. */
  frame_px?: Int;
  /** The side of the square that shows one element. */
  scale?: Int;
  /** The width that rows of tiles try to stay within. */
  view_width?: Int;
}

export interface RgbOptions extends TilingOptions {
  /** With a value for each channel, these show `x * std + mean`. */
  mean?: ArrayLike | null;
  std?: ArrayLike | null;
}

/** Colours are six hex digits, as in "00bfff". */
export interface ChansOptions extends TilingOptions {
  /** "twilight", or two or more colours, a space apart, to spread over [-1, 1]. */
  cmap?: string;
  cm_below?: string;
  cm_above?: string;
  cm_ninf?: string;
  cm_pinf?: string;
  cm_nan?: string;
}

export interface PltOptions {
  center?: "zero" | "mean" | "range";
  /** Of more values than this, a sample is drawn; 0 keeps all. */
  max_s?: Int;
  /** Whether zeros count. */
  plt0?: boolean;
  width?: Int;
  height?: Int;
}

const drawRgb = row<NDArray>("rgb");
const drawChans = row<NDArray>("chans");
const drawPlot = row<string>("plt");
const summaryFrom = row<string>("summary_from");
const elements = row("elements");

/** Node has no ImageData, and gets an object with the same fields. */
function imageOf(pixels: NDArray): ImageData {
  const [height, width, channels] = pixels.shape as [number, number, number];
  elements(pixels, "pixels");
  const bytes = takeDelivery();
  const data = new Uint8ClampedArray(height * width * 4).fill(255);
  for (let pixel = 0; pixel < height * width; pixel++) {
    for (let c = 0; c < channels; c++) data[pixel * 4 + c] = bytes[pixel * channels + c] as number;
  }
  if (typeof ImageData === "undefined") return { data, width, height, colorSpace: "srgb" };
  return new ImageData(data, width, height);
}

/** A field that is not named keeps its value. */
export const set_display: (changes: DisplayOptions) => void = row("set_display");

/** What `summary` gives, for an array on any device. */
export async function summary_async(a: NDArray): Promise<string> {
  // `a` itself may be freed meanwhile.
  using kept = unscoped(() => a.to(a.device));
  using values = await kept.to_cpu();
  return summaryFrom(kept, values);
}

/** Images of shape (..., C, H, W), where C is 3 or 4. Leading axes are tiled. */
export function rgb(a: ArrayLike, options: RgbOptions = {}): ImageData {
  return scope(() => imageOf(drawRgb(a, options)));
}

/** Each channel of (..., C, H, W), or the one of (H, W), as a tile in false colour. */
export function chans(a: ArrayLike, options: ChansOptions = {}): ImageData {
  return scope(() => imageOf(drawChans(a, options)));
}

/** A histogram of the finite values under the summary line, as one `<svg>` element. */
export function plt(a: ArrayLike, options: PltOptions = {}): string {
  return drawPlot(a, options);
}
