// Your own JavaScript, as a part of a computation.

import { type AnyFunction, checkOptions, checkPrimitive, invoke } from "./calling.ts";
import type { DType } from "./dtypes.ts";
import { quoted, ValueError } from "./errors.ts";
import { numberIn } from "./jit/traced_numbers.ts";
import { array } from "./make.ts";
import type { ArrayLike, Int, NDArray } from "./ndarray.ts";
import { noteCall } from "./observers.ts";
import { scope } from "./owned.ts";
import { row } from "./registry.ts";
import {
  formOf,
  isLeaf,
  type Leaf,
  leavesOf,
  type Mapped,
  mapLeaves,
  mapParts,
  withLeaves,
} from "./tree.ts";

export interface HostFunctionOptions {
  /** Of the result, which is 0-d by default. */
  shape?: Int | readonly Int[];
  /** By default, the default float dtype. */
  dtype?: DType | null;
}

const callOnHost = row<NDArray[]>("host_function");

/** In the form of the arguments, marks a leaf that the function gets as a number. */
const NUMBER = 1;

let madeCount = 0;

/**
 * A function that calls `fn` on real values, also inside `jit`, `vmap` and loops. It is called each
 * time that plain code would call it, in that order, and under `vmap` for each slice. Its result has
 * the shape that `options` gives, or else it is a ShapeError.
 *
 * Numbers among the arguments stay numbers, and typed arrays become arrays. The arrays that `fn`
 * gets or makes are freed when it returns. It has no derivative, unless `custom_vjp` or `custom_jvp`
 * gives it one. WebGPU cannot be waited for, so an array there is a DeviceError.
 */
export function host_function<Args extends unknown[]>(
  fn: (...args: Args) => ArrayLike,
  options: HostFunctionOptions,
): (...args: Args) => NDArray;
/**
 * The same for a function that returns a tree, with the form, shapes and dtypes of `like`. For one
 * that is called for its effect alone, that is `null`.
 */
export function host_function<Args extends unknown[], const Like>(
  fn: (...args: Args) => NoInfer<Like extends null ? unknown : Mapped<Like, ArrayLike>>,
  options: { like: Like },
): (...args: Args) => Mapped<Like>;
export function host_function(
  fn: AnyFunction,
  options: HostFunctionOptions | { like: unknown } = {},
): (...args: unknown[]) => unknown {
  checkOptions("host_function", options, "like" in options ? ["like"] : ["shape", "dtype"]);
  const { result, types } = describeResult(options);
  const id = madeCount++;
  return (...args) => {
    const form = mapParts(args, markNumbers);
    // `jit` cannot see into a function that its plan keeps, which may have captured a number.
    noteCall("host_function", [id, form]);
    return withLeaves(result, callOnHost(onLeaves(fn, form, result), leavesOf(args), types));
  };
}

function describeResult(options: HostFunctionOptions | { like: unknown }) {
  if ("like" in options) {
    return { result: formOf(options.like), types: scope(() => leavesOf(options.like).map(typeOf)) };
  }
  return { result: 0, types: [[[options.shape ?? []].flat(), options.dtype]] };
}

function typeOf(leaf: Leaf): unknown[] {
  const { shape, dtype } = array(leaf);
  return [shape, dtype];
}

function markNumbers(part: unknown, path: string[]): unknown {
  if (isLeaf(part)) return numberIn(part) === undefined ? 0 : NUMBER;
  checkPrimitive("host_function", part, path);
  return part;
}

// C++ keeps this for as long as a plan may call it, so it must hold no array of the call.
function onLeaves(fn: AnyFunction, args: unknown, result: unknown) {
  return (values: NDArray[]) => {
    const passed = mapLeaves(args, (mark) =>
      mark === NUMBER ? values.shift()?.item() : values.shift(),
    );
    const returned = invoke("host_function", fn, passed);
    const leaves: unknown[] = [];
    mapLeaves(result, (_, path) => leaves.push(partAt(returned, path)));
    return leaves;
  };
}

/** A list may be a leaf here, so the form of the result says how far to go. */
function partAt(tree: unknown, path: string[]): unknown {
  const found = path.reduce((part, key) => (part as Record<string, unknown>)?.[key], tree);
  if (found != null) return found;
  const missing =
    path.length > 0 ? `no ${quoted(path.join("."))}` : "nothing, so pass { like: null }";
  throw new ValueError(`host_function: the function returned ${missing}`);
}
