// Chooses the plan for each call of a `jit` function. C++ watches the arrays that the function
// captures; what JavaScript alone can see is checked here.

import { DTypeError, TraceError, ValueError } from "../errors.ts";
import { isPlainObject, isTypedArray } from "../message.ts";
import { NDArray } from "../ndarray.ts";
import { noteCall, observed, unobserved } from "../observers.ts";
import { Claim, Owned } from "../owned.ts";
import { row } from "../registry.ts";
import { isStruct } from "../struct.ts";
import { floatLeavesOf, formOf, type Leaf, leavesOf, mapLeaves, withLeaves } from "../tree.ts";
import { Captures } from "./captures.ts";
import {
  classOf,
  keepingDigits,
  numberIn,
  type TracedNumber,
  tracedNumber,
  tracingNumbers,
} from "./traced_numbers.ts";
import { DIVERGED, type PlainRun, Transcript } from "./transcript.ts";

const makePlans = row<number>("plans");
const callPlanned = row<[string, NDArray[]]>("jit");
const explainPlan = row<string>("explain");

const MOST_VARIANTS = 256;
const MOST_AGREED = 1 << 16;

/** Abandons a trace, whose plan is not wanted. */
const ABANDON = Symbol();

/** A key for a tree whose leaves are all 0. Other numbers mark what JSON has no words for. */
function keyOf(form: unknown): string {
  return JSON.stringify(form, function (this: Record<string, unknown>, key) {
    const part = this[key];
    if (part === undefined) return 1;
    if (typeof part === "bigint") return [2, String(part)];
    if (isPlainObject(part) && isStruct(part)) return [3, { ...part }];
    if (Object(part) !== part || Array.isArray(part) || isPlainObject(part)) return part;
    throw new DTypeError("jit: takes and returns arrays, primitives, lists and plain objects");
  });
}

const textOf = (value: number) => (Object.is(value, -0) ? "-0" : `${value}`);

/**
 * Why a number among the arguments is no mere input, but gets a plan for each value. A call took it
 * as a constant, such as an axis; or none took it, in a function that has no plain run to compare.
 */
type Specialized = "fixed" | "plain";

/** What a plan assumes of one leaf. */
function assumptionOf(leaf: Leaf, specialized: Specialized | undefined): string {
  const value = numberIn(leaf);
  if (value === undefined) {
    if (leaf instanceof NDArray) return `${leaf.dtype}[${leaf.shape}]${leaf.device}`;
    return isTypedArray(leaf) ? `${leaf[Symbol.toStringTag]}[${leaf.length}]` : "";
  }
  if (specialized === undefined) return classOf(value);
  const outer = tracedNumber(leaf);
  if (outer) outer.fixed = true;
  return `${specialized} ${textOf(value)}`;
}

/** Whether a function may have failed by calling an array's method on a number. */
function lacksMethod(error: unknown): boolean {
  return error instanceof TypeError && error.message.includes("is not a function");
}

/** The plan for one key, and what is known of the run that made it. */
class Variant {
  readonly plans = unobserved(() => new Owned(new Claim(makePlans())));
  captures: Captures | undefined;
  transcript: Transcript | undefined;
  /** The values of its numbers for which a plain run has matched `transcript`. */
  readonly agreed = new Set<string>();
  /** Whether the function calls methods of its numbers, and so has no plain run. */
  needsArrays = false;
  /** What the latest run read, whether or not it was kept. */
  latest: Captures | undefined;
}

interface Call {
  args: unknown[];
  leaves: Leaf[];
  /** By position among the leaves. */
  specialized: Specialized[];
  key: string;
  /** The variant whose plan takes the numbers as inputs. */
  shared: Variant;
}

/** Runs the function on a plan's inputs. Inside another transform, it is called but not traced. */
type Body = (inputs: NDArray[], isTraced: boolean, captures: Captures) => unknown;

/** The arguments for the function, in which each number is an array unless it `staysPlain`. */
function substitute(
  { args, leaves }: Call,
  inputs: NDArray[],
  staysPlain: (position: number) => boolean,
) {
  const numbers = new Map<unknown, TracedNumber>();
  const positions = new Map<TracedNumber, number>();
  const passed = leaves.map((leaf, i) => {
    const value = numberIn(leaf);
    if (value === undefined) return inputs[i];
    if (staysPlain(i)) return value;
    const number = tracedNumber(leaf) ?? { value, used: false, fixed: false };
    numbers.set(inputs[i], number);
    positions.set(number, i);
    return inputs[i];
  });
  return { passed: unobserved(() => withLeaves(args, passed)), numbers, positions };
}

export class Jitted {
  readonly #function: (args: unknown) => unknown;
  readonly #explains: boolean;
  /** The most recently used last. */
  readonly #variants = new Map<string, Variant>();
  readonly #forms = new Map<string, unknown>();
  readonly #specialized = new Map<string, Specialized[]>();
  #runningCount = 0;
  #disposed = false;

  /** With `explains`, a call gives the text of the plan that it chose, and does not run it. */
  constructor(fn: (args: unknown) => unknown, { explains = false } = {}) {
    this.#function = fn;
    this.#explains = explains;
  }

  dispose(): void {
    this.#disposed = true;
    for (const key of this.#variants.keys()) this.#drop(key);
  }

  call(args: unknown[]): unknown {
    if (this.#disposed) throw new ValueError("jit: the function was freed by dispose or using");
    const leaves = leavesOf(args);
    const signature = keyOf(formOf(args));
    const specialized = this.#specialized.get(signature) ?? [];
    this.#specialized.set(signature, specialized);
    const key = signature + leaves.map((leaf, i) => assumptionOf(leaf, specialized[i]));
    const shared = this.#find(key) ?? this.#keep(key, new Variant());
    const call = { args, leaves, specialized, key, shared };

    const values = leaves.map((leaf) => (typeof leaf === "number" ? textOf(leaf) : "")).join(" ");
    const isSettled = values.trim() === "" || shared.needsArrays || shared.agreed.has(values);
    try {
      return isSettled ? this.#runShared(call) : this.#runChecked(call, values);
    } catch (error) {
      if (error !== ABANDON) throw error;
      return this.call(args);
    }
  }

  /** Uses the shared plan if it does what the plain call does with these values, or else their own. */
  #runChecked(call: Call, values: string): unknown {
    const { shared } = call;
    const ownKey = `${call.key}=${values}`;
    const known = this.#find(ownKey);
    if (known) return this.#run(known, call, (inputs) => this.#runPlain(call, inputs));

    const own = new Variant();
    const plain = { transcript: new Transcript(), leaves: call.leaves };
    try {
      return this.#run(
        own,
        call,
        this.#check(call, plain, () => this.#keep(ownKey, own)),
      );
    } catch (error) {
      if (lacksMethod(error) && !shared.transcript) return this.#runOnArrays(call);
      if (error !== ABANDON) throw error;
    } finally {
      if (this.#variants.get(ownKey) !== own) own.plans.dispose();
    }

    try {
      const result = this.#runShared(call, plain);
      if (shared.agreed.size === MOST_AGREED) shared.agreed.clear();
      shared.agreed.add(values);
      return result;
    } catch (error) {
      if (error !== DIVERGED) throw error;
      this.#keep(ownKey, new Variant());
      throw ABANDON;
    }
  }

  /** A plain run, which is abandoned if the shared plan may serve. Otherwise it calls `keep`. */
  #check(call: Call, plain: PlainRun, keep: () => void): Body {
    const { shared } = call;
    const { effects } = plain.transcript;
    return (inputs, isTraced, captures) => {
      let result: unknown;
      try {
        result = this.#runPlain(call, inputs, plain.transcript);
      } catch (error) {
        const hasActed = effects.setsCaptured || (effects.updatesOptimizer && !isTraced);
        if (!lacksMethod(error) || !hasActed) throw error;
        throw new TraceError(
          `jit: ${(error as Error).message}; a number has no methods, so write np.multiply(k, x) ` +
            "for k.multiply(x), or pass np.array(k)",
        );
      }
      if (!isTraced) return result;

      const earlier = shared.latest;
      shared.latest = captures;
      if (earlier) captures.forgetTemporaries(earlier);
      // What a first run makes and sets may be a counter that the function keeps.
      const hasActed =
        effects.setsCaptured || (effects.setsLocal && !earlier) || captures.changed();
      if (!hasActed) {
        if (shared.transcript?.matches(plain) !== false) throw ABANDON;
        // The difference may lie in a variable that was bound anew, and then no value would match.
        this.#drop(call.key);
      }
      keep();
      return result;
    };
  }

  #runOnArrays(call: Call): unknown {
    call.shared.needsArrays = true;
    try {
      return this.#runShared(call);
    } catch (error) {
      call.shared.needsArrays = false;
      throw error;
    }
  }

  #runPlain(call: Call, inputs: NDArray[], transcript = new Transcript()): unknown {
    const { passed, numbers } = substitute(call, inputs, (i) => typeof call.leaves[i] === "number");
    return this.#transcribe(transcript, inputs, numbers, passed);
  }

  /** Runs the plan that takes the numbers as inputs. If it has to be traced, that must match `plain`. */
  #runShared(call: Call, plain?: PlainRun): unknown {
    const { specialized, shared } = call;
    return this.#run(shared, call, (inputs, isTraced) => {
      // A derivative rule that captures a number may run after this call, and needs the number.
      if (!isTraced && !shared.needsArrays) return this.#runPlain(call, inputs);
      const staysPlain = (i: number) => specialized[i] === "plain";
      const { passed, numbers, positions } = substitute(call, inputs, staysPlain);
      const transcript = new Transcript(positions, plain);
      const result = this.#transcribe(transcript, inputs, numbers, passed);
      if (plain && !transcript.matches(plain)) throw DIVERGED;

      const returned = new Set<unknown>(leavesOf(result));
      const learned: Specialized[] = [];
      for (const [{ used, fixed }, i] of positions) {
        if (shared.needsArrays && !used && !returned.has(inputs[i])) learned[i] = "plain";
        else if (isTraced && fixed && specialized[i] === undefined) learned[i] = "fixed";
      }
      if (learned.length > 0) {
        Object.assign(specialized, learned);
        throw ABANDON;
      }
      if (isTraced && positions.size > 0) shared.transcript = transcript;
      return result;
    });
  }

  #transcribe(
    transcript: Transcript,
    inputs: NDArray[],
    numbers: Map<unknown, TracedNumber>,
    args: unknown,
  ): unknown {
    for (const input of inputs) transcript.made(input.handle);
    const run = () => {
      const result = this.#function(args);
      noteCall("return", [result]);
      return mapLeaves(result, keepingDigits);
    };
    return observed(transcript, () => tracingNumbers(numbers, run));
  }

  /** Runs the plan of `variant`, after tracing `body` if there is none. */
  #run(variant: Variant, { args }: Call, body: Body): unknown {
    const trace = (inputs: NDArray[], isTraced: boolean) => {
      const captures = new Captures();
      const result = observed(captures, () => {
        const returned = body(inputs, isTraced, captures);
        return { form: formOf(returned), leaves: floatLeavesOf(returned) };
      });
      // A function with no arrays or numbers among its arguments is not told that it is traced.
      if (isTraced || inputs.length === 0) {
        if (variant.latest && variant.latest !== captures)
          captures.forgetTemporaries(variant.latest);
        variant.captures = variant.latest = captures;
      }
      this.#forms.set(keyOf(result.form), result.form);
      return [keyOf(result.form), result.leaves];
    };
    this.#runningCount++;
    try {
      if (this.#explains) return explainPlan(trace, floatLeavesOf(args));
      const [form, leaves] = callPlanned(variant.plans.handle, trace, floatLeavesOf(args));
      return withLeaves(this.#forms.get(form), leaves);
    } finally {
      this.#runningCount--;
    }
  }

  /** The variant for a key, without its plan if what that captured has changed. */
  #find(key: string): Variant | undefined {
    const found = this.#variants.get(key);
    if (found === undefined) return undefined;
    if (!found.captures?.changed()) return this.#keep(key, found);
    this.#drop(key);
    const { latest, needsArrays } = found;
    return this.#keep(key, Object.assign(new Variant(), { latest, needsArrays }));
  }

  #keep(key: string, variant: Variant): Variant {
    this.#variants.delete(key);
    this.#variants.set(key, variant);
    if (this.#variants.size > MOST_VARIANTS)
      this.#drop(this.#variants.keys().next().value as string);
    return variant;
  }

  #drop(key: string): void {
    // C++ may be using it further up the stack, and then it is left to the collector.
    if (this.#runningCount === 0) this.#variants.get(key)?.plans.dispose();
    this.#variants.delete(key);
  }
}
