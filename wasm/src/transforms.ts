// The transforms. C++ works on lists of arrays, so these take trees apart and put them together.

import { type AnyFunction, checkOptions, invoke } from "./calling.ts";
import { DTypeError, TraceError, ValueError } from "./errors.ts";
import { Jitted } from "./jit/jitted.ts";
import { numberIn } from "./jit/traced_numbers.ts";
import { type ArrayLike, type Int, NDArray } from "./ndarray.ts";
import { observed, unobserved } from "./observers.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";
import type { Member } from "./struct.ts";
import {
  floatLeavesOf,
  isLeaf,
  leavesOf,
  type Mapped,
  mapLeaves,
  matchLeaves,
  withLeaves,
} from "./tree.ts";

/** What may be passed for a parameter: a number or a typed array too where it takes an array. */
export type Given<Tree> = ArrayLike extends Tree ? Tree : GivenPart<Tree>;

type GivenPart<Tree> = Tree extends NDArray
  ? NDArray | number | Float32Array | Float64Array
  : Tree extends readonly unknown[]
    ? { [Key in keyof Tree]: Given<Tree[Key]> }
    : Tree extends object
      ? { [Key in keyof Tree as Member<Key>]: Given<Tree[Key]> }
      : Tree;

export type Transformed<Fn extends AnyFunction, Result> = (
  ...args: Parameters<Fn> extends infer Args extends unknown[]
    ? { [Key in keyof Args]: Given<Args[Key]> }
    : never
) => Result;

export type Argnums = number | readonly number[];

/** The arguments at those positions. */
export type Chosen<Fn extends AnyFunction, At extends Argnums> = At extends number
  ? Mapped<Parameters<Fn>[At]>
  : { -readonly [Key in keyof At]: Mapped<Parameters<Fn>[At[Key] & number]> };

export interface GradOptions<At extends Argnums> {
  /** The argument to differentiate by, the first by default. A list gives a list of derivatives. */
  argnums?: At;
}

/** A function that holds memory, which garbage collection frees, or `dispose` does sooner. */
export type Holding<Fn> = Fn & Disposable & { dispose(): void };

const derive = row<number>("derive");
const gradient = row<NDArray[]>("gradient");
const pull = row<NDArray[]>("pull");
const pushThrough = row<NDArray[]>("jvp");
const jacobians = row<NDArray[][]>("jacobians");
const callMapped = row<NDArray[]>("vmap");

function holding<Fn extends object>(owned: { dispose(): void }, fn: Fn): Holding<Fn> {
  const dispose = () => owned.dispose();
  return Object.assign(fn, { dispose, [Symbol.dispose]: dispose });
}

/** Nothing tells an array that `===` or `if` was applied to it, so each of these must be used. */
function usingAll(caller: string, numbers: NDArray[], body: () => unknown): unknown {
  const unused = new Set<unknown>(numbers.map((number) => number.handle));
  const calling = (name: string, args: readonly unknown[]) => {
    if (unused.size === 0) return;
    if (name.includes(".")) unused.delete(args[0]);
    for (const leaf of unobserved(() => leavesOf(args)))
      if (leaf instanceof NDArray) unused.delete(leaf.handle);
  };
  const result = observed({ calling }, body);
  calling("return", [result]);
  if (unused.size === 0) return result;
  throw new TraceError(
    `${caller}: the function never uses a number; pass a BigInt to branch on it, or pass np.array(k)`,
  );
}

/** Calls `fn` with `leaves` in place of those of the arguments at `positions`. */
function callTracked(
  caller: string,
  fn: AnyFunction,
  args: unknown[],
  positions: readonly number[],
  leaves: NDArray[],
): unknown {
  const chosen = positions.map((at) => args[at]);
  const tracked = withLeaves(chosen, leaves) as unknown[];
  const passed = args.map((arg, at) =>
    positions.includes(at) ? tracked[positions.indexOf(at)] : arg,
  );
  const given = leavesOf(chosen);
  const numbers = leaves.filter((_, i) => numberIn(given[i]) !== undefined);
  return usingAll(caller, numbers, () => invoke(caller, fn, passed));
}

interface Derivation {
  value: unknown;
  /** The form of what was differentiated by. */
  inputs: unknown;
  derivative: Owned;
}

/** Calls `fn`, and differentiates the arrays that `outputsOf` finds in its result. */
function watch(
  caller: string,
  fn: AnyFunction,
  args: unknown[],
  argnums: Argnums,
  outputsOf: (value: unknown) => unknown[] = floatLeavesOf,
): Derivation {
  const positions = [argnums].flat();
  if (positions.some((at, i) => !(at in args) || positions.indexOf(at) !== i)) {
    throw new ValueError(
      `${caller}: argnums [${positions}] does not suit ${args.length} arguments`,
    );
  }
  const chosen = positions.map((at) => args[at]);
  let value: unknown;
  const run = (leaves: NDArray[]) => {
    value = callTracked(caller, fn, args, positions, leaves);
    return outputsOf(value);
  };
  const derivative = new Owned(new Claim(derive(caller, run, floatLeavesOf(chosen))));
  return { value, inputs: typeof argnums === "number" ? chosen[0] : chosen, derivative };
}

/** Uses the derivative once, and frees it. */
function spend<Result>({ derivative }: Derivation, use: (handle: number) => Result): Result {
  try {
    return use(derivative.handle);
  } finally {
    derivative.dispose();
  }
}

function valueAndGradient(caller: string, fn: AnyFunction, options: GradOptions<Argnums>) {
  checkOptions(caller, options, ["argnums"]);
  const lossIn = (value: unknown) => {
    const loss = Array.isArray(value) && value.length === 2 ? value[0] : value;
    if (isLeaf(loss)) return floatLeavesOf(loss);
    throw new DTypeError(`${caller}: the function must return an array, or [array, extras]`);
  };
  return (...args: unknown[]) => {
    const call = watch(caller, fn, args, options.argnums ?? 0, lossIn);
    return [call.value, withLeaves(call.inputs, spend(call, gradient))];
  };
}

/** The gradient of a function that returns a 0-d float array, or `[that, extras]`. */
export function grad<Fn extends AnyFunction, const At extends Argnums = 0>(
  fn: Fn,
  options: GradOptions<At> = {},
): Transformed<Fn, Chosen<Fn, At>> {
  const both = valueAndGradient("grad", fn, options);
  return (...args) => both(...args)[1] as never;
}

/** The same, giving what the function returned and the gradient. */
export function value_and_grad<Fn extends AnyFunction, const At extends Argnums = 0>(
  fn: Fn,
  options: GradOptions<At> = {},
): Transformed<Fn, [ReturnType<Fn>, Chosen<Fn, At>]> {
  return valueAndGradient("value_and_grad", fn, options) as never;
}

function jacobianOf(caller: string, fn: AnyFunction, options: GradOptions<Argnums>) {
  checkOptions(caller, options, ["argnums"]);
  return (...args: unknown[]) => {
    const call = watch(caller, fn, args, options.argnums ?? 0);
    const rows = spend(call, jacobians).map((blocks) => withLeaves(call.inputs, blocks));
    return withLeaves(call.value, rows);
  };
}

/**
 * The derivative of each element of the result by each of the argument: its shape is the result's
 * followed by the argument's. For trees, each leaf of the result becomes a tree like the argument.
 */
export function jacobian<Fn extends AnyFunction, const At extends Argnums = 0>(
  fn: Fn,
  options: GradOptions<At> = {},
): Transformed<Fn, Mapped<ReturnType<Fn>, Chosen<Fn, At>>> {
  return jacobianOf("jacobian", fn, options) as never;
}

/** The Jacobian of the Jacobian. */
export function hessian<Fn extends AnyFunction, const At extends Argnums = 0>(
  fn: Fn,
  options: GradOptions<At> = {},
): Transformed<Fn, Mapped<ReturnType<Fn>, Mapped<Chosen<Fn, At>, Chosen<Fn, At>>>> {
  return jacobianOf("hessian", jacobianOf("hessian", fn, options), options) as never;
}

/** Reverse mode: `fn(...args)`, and a function from a cotangent of that to one for each argument. */
export function vjp<Fn extends AnyFunction>(
  fn: Fn,
  ...args: Parameters<Transformed<Fn, void>>
): [ReturnType<Fn>, Holding<(cotangent: Given<ReturnType<Fn>>) => Mapped<Parameters<Fn>>>] {
  const { value, inputs, derivative } = watch("vjp", fn, args, [...args.keys()]);
  const pullback = (cotangent: unknown) =>
    withLeaves(inputs, pull(derivative.handle, matchLeaves("vjp", value, cotangent)));
  return [value, holding(derivative, pullback)] as never;
}

/**
 * Forward mode: `fn(...args)`, and its derivative along `tangents`. It keeps no history: each
 * tangent is computed beside its value, and is freed with it.
 */
export function jvp<Fn extends AnyFunction>(
  fn: Fn,
  args: Parameters<Transformed<Fn, void>>,
  tangents: Parameters<Transformed<Fn, void>>,
): [ReturnType<Fn>, ReturnType<Fn>] {
  let value: unknown;
  const run = (leaves: NDArray[]) => {
    value = callTracked("jvp", fn, args, [...args.keys()], leaves);
    return floatLeavesOf(value);
  };
  const pushed = pushThrough(run, floatLeavesOf(args), matchLeaves("jvp", args, tangents));
  return [value, withLeaves(value, pushed)] as never;
}

export interface VmapOptions {
  /** The axis to map, for all arguments or for each. `null` passes an argument whole. */
  in_axes?: Int | readonly (Int | null)[];
  /** Where the mapped axis goes in each result. */
  out_axes?: Int;
}

/** Applies `fn` to each slice of its arguments and stacks the results, in one pass. */
export function vmap<Fn extends AnyFunction>(
  fn: Fn,
  options: VmapOptions = {},
): Transformed<Fn, Mapped<ReturnType<Fn>>> {
  checkOptions("vmap", options, ["in_axes", "out_axes"]);
  const { in_axes = 0, out_axes = 0 } = options;
  return (...args) => {
    let form: unknown;
    const run = (slices: NDArray[]) => {
      const passed = mapLeaves(args, (leaf) =>
        numberIn(leaf) === undefined ? slices.shift() : leaf,
      );
      form = invoke("vmap", fn, passed);
      return floatLeavesOf(form);
    };
    const arrays = args.map((arg) => leavesOf(arg).filter((leaf) => numberIn(leaf) === undefined));
    const axes = Array.isArray(in_axes) ? in_axes : args.map(() => in_axes);
    const results = callMapped(run, arrays, axes, out_axes);
    return withLeaves(form, results) as never;
  };
}

/**
 * A function with the same results that runs as one plan.
 *
 * A number among the arguments is an input of the plan. `fn` runs once for each new value, which
 * gets a plan of its own only if `fn` then does something else. A string, a boolean or a BigInt
 * gets a plan for each value, as each shape and dtype does. A change to an array, typed array, list
 * or plain object that `fn` captures and gives to weft retires its plans, but a variable that is
 * bound anew is not seen.
 */
export function jit<Fn extends AnyFunction>(
  fn: Fn,
): Holding<Transformed<Fn, Mapped<ReturnType<Fn>>>> {
  const jitted = new Jitted((args) => invoke("jit", fn, args));
  return holding(jitted, (...args: unknown[]) => jitted.call(args)) as never;
}

/**
 * The plan that `jit(fn)` would run for these arguments: each kernel with the bytes that it reads
 * and writes, the functions that it came from, and the ops and shapes of its passes; and then the
 * peak memory. `fn` is traced, and the plan does not run. The text is for people, and may change
 * between releases.
 */
export function explain<Fn extends AnyFunction>(
  fn: Fn,
  ...args: Parameters<Transformed<Fn, void>>
): string {
  const jitted = new Jitted((passed) => invoke("explain", fn, passed), { explains: true });
  try {
    return jitted.call(args) as string;
  } finally {
    jitted.dispose();
  }
}
