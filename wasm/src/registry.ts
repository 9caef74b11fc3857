// The functions of C++'s registry, as JavaScript functions.

import { type Integers, isInteger, isPlainObject, Writer } from "./message.ts";
import { call } from "./module.ts";
import { noteCall, noteRead } from "./observers.ts";

/** What a parameter accepts or a function returns, as in ops/registry/function.h. */
export const Kind = {
  none: 1 << 0,
  bool: 1 << 1,
  integer: 1 << 2,
  float: 1 << 3,
  string: 1 << 4,
  dtype: 1 << 5,
  array: 1 << 6,
  integers: 1 << 7,
  arrays: 1 << 8,
  list: 1 << 9,
  record: 1 << 10,
  callback: 1 << 11,
};

export interface Parameter {
  name: string;
  kinds: number;
  keywordOnly: boolean;
  required: boolean;
  fallback: unknown;
}

export interface Description {
  address: number;
  parameters: Parameter[];
  result: number;
  resultNames: string[];
}

const LOOK_UP = 0;

export function functionNames(): string[] {
  return call(LOOK_UP, new Writer("").write(null, "nowhere")) as string[];
}

export function describe(name: string): Description {
  return call(LOOK_UP, new Writer(name).write(name, "nowhere")) as Description;
}

/** The rows that change the array that they are given. */
export const WRITES = new Set(["js.set", "js.add_at", "js.min_at", "js.max_at"]);

/** Array parameters that hold positions, counts or bits, as `function:parameter`. */
const TAKES_INTEGERS = new RegExp(
  [
    ":(indices|indices_or_sections|multi_index|repeats|sorter|fweights|labels|pad_width|stat_length)$",
    "^(choose:a|bincount:x|histogram(2d|dd):bins)$",
    "^((delete|insert):obj|put:ind|ldexp:x2|packbits:a)$",
    "^Generator.(binomial|multinomial):n$",
    "^(ix_|randint|Generator.integers|bitwise_\\w+|invert|(left|right)_shift|gcd|lcm):",
  ].join("|"),
);

export function integersIn(name: string, parameter: Parameter): Integers {
  if (name === "array" || name === "asarray") {
    if (parameter.kinds === Kind.array) return "nowhere";
  }
  const takesArrays =
    (parameter.kinds & (Kind.array | Kind.arrays)) !== 0 ||
    /^js.(savez|optimizer.update)/.test(name);
  const takesIntegers =
    (parameter.kinds & Kind.integers) !== 0 ||
    WRITES.has(name) ||
    TAKES_INTEGERS.test(`${name}:${parameter.name}`);
  return takesArrays && !takesIntegers ? "outside lists" : "everywhere";
}

/** Functions in which a whole number widens 8- and 16-bit integers, by a row of their own. */
const WIDENING = new Set(["add", "subtract", "multiply", "power"]);

type Invoke = (args: unknown[]) => unknown;
type Rewrite = (name: string, parameters: Parameter[], args: unknown[]) => unknown[];

let rewrite: Rewrite | undefined;

/** Calls `body`, and meanwhile passes the arguments of every function through `change`. */
export function rewritingArguments<Result>(
  change: Rewrite | undefined,
  body: () => Result,
): Result {
  const outer = rewrite;
  rewrite = change;
  try {
    return body();
  } finally {
    rewrite = outer;
  }
}

function rewritten(name: string, parameters: Parameter[], args: unknown[]): unknown[] {
  const change = rewrite as Rewrite;
  return rewritingArguments(undefined, () => change(name, parameters, args));
}

function prepare(name: string): Invoke {
  const { address, parameters } = describe(name);
  const widening = WIDENING.has(name) ? describe(`js.${name}`).address : undefined;
  const shown = name.replace(/^js\./, "");
  const modes = parameters.map((parameter) => integersIn(name, parameter));
  const positions = new Map(parameters.map((parameter, i) => [parameter.name, i]));
  const dtypeAt = positions.get("dtype") ?? parameters.length;

  return (given) => {
    noteCall(name, given);
    const args = rewrite ? rewritten(name, parameters, given) : given;
    let count = args.length;
    const last = args[count - 1];
    const named = isPlainObject(last) && !((parameters[count - 1]?.kinds ?? 0) & Kind.record);
    const options = named ? last : undefined;
    if (options) {
      noteRead(options);
      count--;
    }
    while (count > 0 && args[count - 1] === undefined) count--;

    // With a dtype, whole numbers lose nothing by being integers, whichever it is.
    const typed = (dtypeAt < count ? args[dtypeAt] : options?.dtype) != null;
    const message = new Writer(shown);
    message.words.push(count);
    for (let i = 0; i < count; i++) {
      const value = args[i] === undefined ? parameters[i]?.fallback : args[i];
      message.write(value, (typed ? undefined : modes[i]) ?? "everywhere");
    }
    const keywords = options
      ? Object.keys(options).filter((key) => options[key] !== undefined)
      : [];
    message.words.push(keywords.length);
    for (const key of keywords) {
      const mode = typed ? undefined : modes[positions.get(key) ?? parameters.length];
      message.write(key, "nowhere").write(options?.[key], mode ?? "everywhere");
    }
    const widens =
      widening && (args.some(isInteger) || keywords.some((key) => isInteger(options?.[key])));
    return call(widens ? widening : address, message);
  };
}

/**
 * The function of that name. A plain object after its arguments gives parameters by name, and
 * `undefined` stands for the default. Nothing is looked up before the first call.
 */
export function bind<Signature>(name: string): Signature {
  let invoke: Invoke | undefined;
  return ((...args: unknown[]) => {
    invoke ??= prepare(name);
    return invoke(args);
  }) as Signature;
}

/** A row that only this package calls, and whose result has that type. */
export function row<Result = void>(name: string): (...args: unknown[]) => Result {
  return bind(`js.${name}`);
}

/** Makes the functions methods of `owner`. Each gets `self(this)` before the other arguments. */
export function addMethods<Self>(
  owner: { prototype: Self },
  functions: Record<string, (...args: never[]) => unknown>,
  self: (object: Self) => unknown = (object) => object,
): void {
  for (const [name, apply] of Object.entries(functions)) {
    const method = function (this: Self, ...args: never[]) {
      return apply(self(this) as never, ...args);
    };
    Object.defineProperty(owner.prototype, name, { value: method, configurable: true });
  }
}
