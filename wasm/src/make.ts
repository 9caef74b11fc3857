import type { DType } from "./dtypes.ts";
import { isPlainObject } from "./message.ts";
import type { ArrayLike, Int, NDArray } from "./ndarray.ts";
import { bind } from "./registry.ts";

export interface ArrayOptions {
  dtype?: DType | null;
  ndmin?: Int;
  /** The shape to give the elements, such as those of a typed array. */
  shape?: Int | readonly Int[];
}

const make = bind<(...args: unknown[]) => NDArray>("array");
const reshape = bind<(a: NDArray, shape: unknown) => NDArray>("reshape");

/** A copy of `object`. Numbers are float32 unless a dtype is given; typed arrays keep theirs. */
export function array(object: ArrayLike, dtype?: DType | null, options?: ArrayOptions): NDArray;
export function array(object: ArrayLike, options: ArrayOptions): NDArray;
export function array(options: ArrayOptions & { object: ArrayLike }): NDArray;
export function array(...args: unknown[]): NDArray {
  const last = args.at(-1);
  if (!isPlainObject(last) || last.shape === undefined) return make(...args);
  const flat = make(...args.slice(0, -1), { ...last, shape: undefined });
  try {
    return reshape(flat, last.shape);
  } finally {
    flat.dispose();
  }
}
