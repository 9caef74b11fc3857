import { get_context, onHost } from "./context.ts";
import type { DType } from "./dtypes.ts";
import { isPlainObject } from "./message.ts";
import type { ArrayLike, Int, NDArray } from "./ndarray.ts";
import { noteRead } from "./observers.ts";
import { bind } from "./registry.ts";

export interface ArrayOptions {
  dtype?: DType | null;
  ndmin?: Int;
  /** The shape to give the elements, such as those of a typed array. */
  shape?: Int | readonly Int[];
}

const convert = bind<(...args: unknown[]) => NDArray>("array");
const reshape = bind<(a: NDArray, shape: unknown) => NDArray>("reshape");

/** Doubles get their dtype before they go to a device, which may have no float64. */
function make(...args: unknown[]): NDArray {
  if (!(args[0] instanceof Float64Array)) return convert(...args);
  using converted = onHost(() => convert(...args));
  return converted.to(get_context().device);
}

/** A copy of `object`. Numbers are float32 unless a dtype is given; typed arrays keep theirs. */
export function array(object: ArrayLike, dtype?: DType | null, options?: ArrayOptions): NDArray;
export function array(object: ArrayLike, options: ArrayOptions): NDArray;
export function array(options: ArrayOptions & { object: ArrayLike }): NDArray;
export function array(...args: unknown[]): NDArray {
  const last = args.at(-1);
  if (!isPlainObject(last) || last.shape === undefined) return make(...args);
  noteRead(last);
  const flat = make(...args.slice(0, -1), { ...last, shape: undefined });
  try {
    return reshape(flat, last.shape);
  } finally {
    flat.dispose();
  }
}
