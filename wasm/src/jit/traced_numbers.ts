// A number given to `jit` reaches the function as a 0-d float array, so that one plan serves every
// value. This makes that array act, in each call, as the number itself would.

import { get_context, onHost } from "../context.ts";
import { isInteger, isPlainObject } from "../message.ts";
import { NDArray } from "../ndarray.ts";
import { unobserved } from "../observers.ts";
import {
  bind,
  integersIn,
  Kind,
  type Parameter,
  rewritingArguments,
  row,
  WRITES,
} from "../registry.ts";
import { type Leaf, mapLeaves } from "../tree.ts";

export interface TracedNumber {
  readonly value: number;
  /** Whether any call has been given its array. */
  used: boolean;
  /** Whether the trace holds for this value alone. */
  fixed: boolean;
}

const traced = new Map<unknown, TracedNumber>();

/** The number that a leaf stands for, if it does. */
export function tracedNumber(leaf: unknown): TracedNumber | undefined {
  return traced.get(leaf);
}

/** The number that a leaf is, or stands for. */
export function numberIn(leaf: unknown): number | undefined {
  return typeof leaf === "number" ? leaf : traced.get(leaf)?.value;
}

/** Calls `body`, in which these arrays stand for these numbers. */
export function tracingNumbers<Result>(
  numbers: Map<unknown, TracedNumber>,
  body: () => Result,
): Result {
  if (numbers.size === 0) return body();
  for (const [array, number] of numbers) traced.set(array, number);
  try {
    return rewritingArguments(rewrite, body);
  } finally {
    for (const array of numbers.keys()) traced.delete(array);
  }
}

/** Whether it is in the range in which float32 holds every integer. */
const fitsFloat32 = (value: number) => Math.abs(value) <= 2 ** 24;
const isLong = (value: number) => !fitsFloat32(value) && Math.abs(value) < 2 ** 53;
const fitsInt32 = (whole: number) => whole === (whole | 0);

/** All that a trace assumes of a number that it has not fixed. */
export function classOf(value: number): string {
  if (!isInteger(value)) return fitsFloat32(value) ? "float" : isLong(value) ? "long" : "large";
  return fitsFloat32(value) ? "small" : fitsInt32(value) ? "int32" : "int64";
}

/** A leaf among the arguments of a call. */
interface Operand {
  leaf: Leaf;
  takesArrays: boolean;
  /** Whether its parameter holds positions, counts or bits. */
  takesIntegers: boolean;
  /** Whether it is written into an array, whose dtype it takes. */
  isWritten: boolean;
  /** Whether it is or stands for a number that counts as an integer there. */
  isWhole: boolean;
  /** The number that it is or stands for, if that is a float in a list. */
  listed: number | undefined;
}

const convert = bind<(a: Leaf, dtype: string) => NDArray>("array");
const dtypeAt = row<string>("dtype_at");

/** @internal A long number in a result becomes float64. */
export function keepingDigits(leaf: Leaf): Leaf {
  const value = numberIn(leaf);
  if (value === undefined || !isLong(value)) return leaf;
  const number = traced.get(leaf);
  const isRounded = number !== undefined && (leaf as NDArray).dtype !== "float64";
  if (isRounded) number.used = number.fixed = true;
  return unobserved(() => onHost(() => convert(isRounded ? value : leaf, "float64")));
}

/** The package's own rows take numbers as floats, but for these and those that write. */
const TAKES_OPERANDS = /^(?!js\.)|^js\.(get|astype|debug_print|scan|fori_loop|while_loop|cond)$/;

function rewrite(name: string, parameters: Parameter[], args: unknown[]): unknown[] {
  const last = args.at(-1);
  const options = isPlainObject(last) ? last : {};
  const given = args[parameters.findIndex((parameter) => parameter.name === "dtype")];
  const dtypes = [given, options.dtype].filter((dtype) => typeof dtype === "string");

  const operands: Operand[] = [];
  mapLeaves(args, (leaf, [position, ...path]) => {
    const key = args[Number(position)] === options ? path.shift() : undefined;
    const parameter = parameters.find((each, i) => (key ? each.name === key : `${i}` === position));
    const integers = parameter ? integersIn(name, parameter) : "nowhere";
    const allowed = dtypes.length > 0 || integers === "everywhere";
    const value = numberIn(leaf);
    const isWritten = WRITES.has(name) && parameter === parameters.at(-1);
    const isWhole =
      isInteger(value) && (allowed || (integers === "outside lists" && path.length === 0));
    operands.push({
      leaf,
      takesArrays:
        ((parameter?.kinds ?? 0) & (Kind.array | Kind.arrays)) !== 0 ||
        parameter?.name === "indices",
      takesIntegers: integers === "everywhere" && !isWritten,
      isWritten,
      isWhole,
      listed: isWhole || path.length === 0 ? undefined : value,
    });
  });

  let next = 0;
  return mapLeaves(args, (leaf) => {
    const operand = operands[next++] as Operand;
    const number = traced.get(leaf);
    if (number === undefined) return leaf;
    number.used = true;
    if (!TAKES_OPERANDS.test(name) && !WRITES.has(name)) return leaf;
    const requested = operand.isWritten ? [unobserved(() => dtypeAt(args[0]))] : dtypes;
    const array = operand.takesArrays
      ? unobserved(() => arrayFor(number, operand, operands, requested))
      : undefined;
    number.fixed ||= array === undefined;
    return array ?? number.value;
  }) as unknown[];
}

function dtypeOf({ leaf }: Operand): string {
  if (leaf instanceof NDArray) return leaf.dtype;
  if (typeof leaf === "number") return "float64";
  return leaf[Symbol.toStringTag].replace(/Big|Array/g, "").toLowerCase();
}

/**
 * An array that gives the call the dtype and the value that the number would. There is none beside
 * narrow or unsigned integers, where the value decides whether the call is allowed, nor in a list
 * with long integers.
 */
function arrayFor(
  { value }: TracedNumber,
  operand: Operand,
  operands: Operand[],
  requested: string[],
): NDArray | undefined {
  const float = operand.leaf as NDArray;
  const arrays = operands.filter((other) => other.takesArrays && !other.isWhole);
  const isRounded = float.dtype === "float32" && !fitsFloat32(value);
  if (!operand.isWhole) {
    const mayWiden = ({ listed = 0 }: Operand) => isInteger(listed) && isLong(listed);
    if (operand.listed !== undefined && operands.some(mayWiden)) return undefined;
    return isRounded && arrays.some((other) => dtypeOf(other).includes("int")) ? undefined : float;
  }
  const peers = arrays.filter((other) => other.takesIntegers === operand.takesIntegers);
  const all = [...peers.map(dtypeOf), ...requested];
  const dtypes = all.filter((dtype) => dtype !== "bool" && !dtype.includes("float"));
  if (!operand.takesIntegers && all.some((dtype) => dtype.includes("float"))) return float;
  if (dtypes.some((dtype) => dtype !== "int32" && dtype !== "int64")) return undefined;
  if (isRounded) return undefined;

  const isWide = dtypes.length > 0 ? dtypes.includes("int64") : get_context().precision === "numpy";
  const integer = convert(float, isWide || !fitsInt32(value) ? "int64" : "int32");
  const beside = arrays.find(({ leaf }) => leaf instanceof NDArray && !traced.has(leaf))?.leaf;
  return beside instanceof NDArray ? integer.to(beside.device) : integer;
}
