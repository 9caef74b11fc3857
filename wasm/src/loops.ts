// Loops and branches. C++ traces each function once, in a scope that frees the arrays that it makes.

import { type AnyFunction, asPair, checkPrimitive, invoke } from "./calling.ts";
import { quoted, ShapeError, ValueError } from "./errors.ts";
import { numberIn } from "./jit/traced_numbers.ts";
import { type ArrayLike, type Int, NDArray } from "./ndarray.ts";
import { row } from "./registry.ts";
import type { ItemOf, Member } from "./struct.ts";
import { isLeaf, type Leaf, leavesOf, mapLeaves, mapParts, withLeaves } from "./tree.ts";

/** What becomes an array in a carry or a result, as by `np.array`. */
type Value = Leaf | bigint | boolean;

/** `Tree` with an array for each number, BigInt, boolean and typed array. */
export type Traced<Tree> = Tree extends Value
  ? NDArray
  : Tree extends object
    ? {
        -readonly [Key in keyof Tree]: Key extends typeof Symbol.iterator
          ? () => Iterator<Traced<ItemOf<Tree>>>
          : Traced<Tree[Key]>;
      }
    : Tree;

/** A tree that is traced to the same form as `Tree`. */
export type Matching<Tree> = Tree extends Value
  ? Value
  : Tree extends readonly unknown[]
    ? { readonly [Key in keyof Tree]: Matching<Tree[Key]> }
    : Tree extends object
      ? { readonly [Key in keyof Tree as Member<Key>]: Matching<Tree[Key]> }
      : Tree;

export interface ScanOptions {
  /** Starts from the last slice. The outputs keep their places. */
  reverse?: boolean;
  /** The number of steps, which is needed if `xs` is `null`. */
  length?: Int | null;
}

export interface WhileOptions {
  /** The loop also ends after this many. WebGPU needs it, and takes as long as if all were run. */
  max_steps?: Int | null;
}

const scanLeaves = row<[NDArray[], NDArray[]]>("scan");
const foriLoopLeaves = row<NDArray[]>("fori_loop");
const whileLoopLeaves = row<NDArray[]>("while_loop");
const condLeaves = row<NDArray[]>("cond");
const checkpointLeaves = row<NDArray[]>("checkpoint");

/** A tree taken apart. C++ compares two of them by their leaves and names. */
class FlatTree {
  readonly leaves: Value[] = [];
  readonly names: string[] = [];
  readonly #caller: string;
  readonly #form: unknown;
  /** Its strings by name, which C++ does not see. */
  readonly #constants = new Map<string, unknown>();

  constructor(caller: string, tree: unknown) {
    this.#caller = caller;
    this.#form = mapParts(tree, (part, path) => {
      if (isLeaf(part) || typeof part === "bigint" || typeof part === "boolean") {
        this.leaves.push(part);
        this.names.push(path.join("."));
        return 0;
      }
      checkPrimitive(caller, part, path);
      if (part != null) this.#constants.set(path.join("."), part);
      return part;
    });
  }

  with(leaves: NDArray[]): unknown {
    return withLeaves(this.#form, leaves);
  }

  /** For C++, the leaves and names of `tree`, which is to stand in the place of this one. */
  alike(tree: unknown): [Value[], string[]] {
    if (tree === undefined && this.leaves.length > 0) {
      throw new ValueError(`${this.#caller}: the function returned nothing; is a return missing?`);
    }
    const other = new FlatTree(this.#caller, tree);
    for (const name of [...this.#constants.keys(), ...other.#constants.keys()]) {
      if (this.#constants.get(name) === other.#constants.get(name)) continue;
      const part = name === "" ? "the value" : quoted(name);
      throw new ValueError(`${this.#caller}: ${part} is not an array, and so must not change`);
    }
    return [other.leaves, other.names];
  }
}

/**
 * Calls `body(carry, x)` for each slice `x` along the first axis of the tree `xs`. It returns the
 * next carry and an output, which is a tree or `null`. The result is the last carry and the outputs,
 * stacked along a first axis.
 *
 * `body` is traced once, whatever the count, so it cannot read values, and the arrays that it makes
 * are freed when it returns. The carry keeps its form, shapes and dtypes. It starts as `np.array`
 * makes each leaf, so `0` is a float, `0n` an integer and `false` a bool.
 *
 * @example
 * const [total, totals] = np.scan((sum, x) => [sum.add(x), sum.add(x)], 0, xs);
 */
export function scan<const Start, const Xs, const Output>(
  body: (carry: Traced<Start>, x: Traced<Xs>) => readonly [NoInfer<Matching<Start>>, Output],
  start: Start,
  xs: Xs,
  options: ScanOptions = {},
): [Traced<Start>, Traced<Output>] {
  const first = new FlatTree("scan", start);
  const inputs = new FlatTree("scan", xs);
  checkSliceable(inputs);
  let outputs!: FlatTree;
  const step = (carry: NDArray[], slices: NDArray[]) => {
    const result = invoke("scan", body, [first.with(carry), inputs.with(slices)]);
    const [next, output] = asPair("scan", result, "the body must return [carry, output]");
    outputs = new FlatTree("scan", output);
    return [...first.alike(next), outputs.leaves];
  };
  const trees = [first.leaves, first.names, inputs.leaves, inputs.names];
  const [last, stacked] = scanLeaves(step, ...trees, options);
  return [first.with(last), outputs.with(stacked)] as never;
}

/** Most functions take a list of numbers as an array, but here it is a tree. */
function checkSliceable({ leaves, names }: FlatTree): void {
  const name = names.find((_, i) => typeof leaves[i] !== "object");
  if (name === undefined) return;
  const part = name === "" ? "xs" : `leaf ${quoted(name)} of xs`;
  throw new ShapeError(
    `scan: ${part} is a number; pass np.array(list) for a list, or null and { length } for a count`,
  );
}

/**
 * The last carry of `carry = body(i, carry)`, for each `i` from `lower` up to, but without, `upper`.
 * `i` is a 0-d integer array. The body and the carry are as those of `scan`.
 */
export function fori_loop<const Start>(
  lower: Int,
  upper: Int,
  body: (i: NDArray, carry: Traced<Start>) => NoInfer<Matching<Start>>,
  start: Start,
): Traced<Start> {
  const first = new FlatTree("fori_loop", start);
  const step = (i: NDArray, carry: NDArray[]) =>
    first.alike(invoke("fori_loop", body, [i, first.with(carry)]));
  return first.with(foriLoopLeaves(step, first.leaves, first.names, { lower, upper })) as never;
}

/**
 * The last carry of `carry = body(carry)`, for as long as `condition(carry)` gives an array whose
 * one element is true. Under `vmap`, each slice runs to its own end. The body and the carry are as
 * those of `scan`.
 *
 * It has a derivative in forward mode only. For `grad`, use `scan`, or give it one by `custom_vjp`.
 */
export function while_loop<const Start>(
  condition: (carry: Traced<Start>) => NDArray,
  body: (carry: Traced<Start>) => NoInfer<Matching<Start>>,
  start: Start,
  options: WhileOptions = {},
): Traced<Start> {
  const first = new FlatTree("while_loop", start);
  const goesOn = (carry: NDArray[]) =>
    checkedCondition(invoke("while_loop", condition, [first.with(carry)]));
  const step = (carry: NDArray[]) => first.alike(invoke("while_loop", body, [first.with(carry)]));
  return first.with(whileLoopLeaves(goesOn, step, first.leaves, first.names, options)) as never;
}

/** `carry !== 0` is a boolean, and true whatever the carry holds, so the loop would never end. */
function checkedCondition(result: unknown): NDArray {
  if (result instanceof NDArray && numberIn(result) === undefined) return result;
  throw new TypeError("while_loop: the condition must return an array, such as x.less(10)");
}

/** A number that `jit` traces is left as it is, like any other number. */
function isOperand(leaf: Leaf): leaf is NDArray {
  return leaf instanceof NDArray && numberIn(leaf) === undefined;
}

/** One call of one or two functions, for which the arrays among the arguments are traced. */
class TreeCall {
  readonly operands: NDArray[];
  readonly #caller: string;
  readonly #args: unknown[];
  #result: FlatTree | undefined;

  constructor(caller: string, args: unknown[]) {
    this.operands = leavesOf(args).filter(isOperand);
    this.#caller = caller;
    this.#args = args;
  }

  onLeaves(fn: AnyFunction): (operands: NDArray[]) => [Value[], string[]] {
    return (operands) => {
      const passed = mapLeaves(this.#args, (leaf) => (isOperand(leaf) ? operands.shift() : leaf));
      const result = invoke(this.#caller, fn, passed);
      this.#result ??= new FlatTree(this.#caller, result);
      return this.#result.alike(result);
    };
  }

  result(leaves: NDArray[]): unknown {
    return this.#result?.with(leaves);
  }
}

/**
 * `if_true(...operands)` if the one element of `predicate` is true, and else `if_false(...operands)`.
 * Both are traced as the body of `scan` is, and must return trees of one form, with the same shapes
 * and dtypes. Numbers among the operands stay numbers.
 *
 * The branch that is not taken raises no error, has no effect, and adds no NaN to a derivative.
 * That also holds on WebGPU and for each slice of `vmap`, although both branches then take their time.
 */
export function cond<Operands extends unknown[], const Result>(
  predicate: ArrayLike,
  if_true: (...operands: NoInfer<Operands>) => Result,
  if_false: (...operands: NoInfer<Operands>) => NoInfer<Matching<Result>>,
  ...operands: Operands
): Traced<Result> {
  const call = new TreeCall("cond", operands);
  const branches = [call.onLeaves(if_true), call.onLeaves(if_false)];
  return call.result(condLeaves(...branches, predicate, call.operands)) as never;
}

/**
 * A function with the same results, for which `grad` keeps only the arguments. The backward pass
 * computes the rest again, with the same random numbers. `fn` is traced as the body of `scan` is.
 */
export function checkpoint<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
): (...args: Args) => Traced<Result> {
  return (...args) => {
    const call = new TreeCall("checkpoint", args);
    return call.result(checkpointLeaves(call.onLeaves(fn), call.operands)) as never;
  };
}
