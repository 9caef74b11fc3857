// Nothing tells an array that `===` or `if` was applied to it. So the only way to learn whether a
// function branches on a number is to run it on the number, and compare what it asks of weft.

import { ValueError } from "../errors.ts";
import { Float, isTypedArray, MAX_DEPTH, RawBytes } from "../message.ts";
import type { Observer } from "../observers.ts";
import { Owned } from "../owned.ts";
import { WRITES } from "../registry.ts";
import { bitsOf, sameItems } from "./captures.ts";
import { type TracedNumber, tracedNumber } from "./traced_numbers.ts";

/** Stands for the leaf at this position among the arguments. */
class Input {
  readonly position: number;

  constructor(position: number) {
    this.position = position;
  }
}

/** Rows that change nothing, and that weft calls only when it has not kept their answer. */
const QUERIES = new Set(["js.layout", "js.get_context"]);

/** Stops a run that has left the path of the one that it follows. */
export const DIVERGED = Symbol();

/** A run on numbers as they are, and the leaves of its arguments. */
export interface PlainRun {
  transcript: Transcript;
  leaves: readonly unknown[];
}

/** The calls of one run of a function, as a flat list. */
export class Transcript implements Observer {
  readonly #tokens: unknown[] = [];
  /** By handle, what the run made, numbered in order. */
  readonly #locals = new Map<number, number>();
  readonly #inputs: ReadonlyMap<TracedNumber, number>;
  readonly #follows: PlainRun | undefined;
  #madeCount = 0;
  #agreedCount = 0;

  /** What the run did that would count twice if it were repeated. */
  readonly effects = { setsLocal: false, setsCaptured: false, updatesOptimizer: false };

  /** With `follows`, a call that differs from that run's throws DIVERGED before it is made. */
  constructor(inputs: ReadonlyMap<TracedNumber, number> = new Map(), follows?: PlainRun) {
    this.#inputs = inputs;
    this.#follows = follows;
  }

  made(handle: number): void {
    this.#locals.set(handle, this.#madeCount++);
  }

  calling(name: string, args: readonly unknown[]): void {
    if (QUERIES.has(name)) return;
    // The package's own rows take a handle first. A nested `jit` may use any of its plans.
    const local = name.includes(".") ? this.#locals.get(args[0] as number) : undefined;
    const skipsFirst = local !== undefined || name === "js.jit";
    this.#tokens.push(name, local);
    this.#add(skipsFirst ? args.slice(1) : args, 0);
    if (this.#follows) {
      if (!this.#agreesFrom(this.#agreedCount, this.#follows)) throw DIVERGED;
      this.#agreedCount = this.#tokens.length;
    }
    if (WRITES.has(name)) this.effects[local === undefined ? "setsCaptured" : "setsLocal"] = true;
    if (name === "js.optimizer.update") this.effects.updatesOptimizer = true;
  }

  /** Whether this run, with that one's numbers for its inputs, does just what that one did. */
  matches(plain: PlainRun): boolean {
    return this.#tokens.length === plain.transcript.#tokens.length && this.#agreesFrom(0, plain);
  }

  #agreesFrom(start: number, { transcript, leaves }: PlainRun): boolean {
    for (let i = start; i < this.#tokens.length; i++) {
      const [own, other] = [this.#tokens[i], transcript.#tokens[i]];
      if (Object.is(own instanceof Input ? leaves[own.position] : own, other)) continue;
      if (!isTypedArray(own) || !isTypedArray(other) || !sameItems(own, other)) return false;
    }
    return true;
  }

  #add(value: unknown, depth: number): void {
    const tokens = this.#tokens;
    const number = tracedNumber(value);
    if (number !== undefined) {
      const position = this.#inputs.get(number);
      tokens.push("number", position === undefined ? number.value : new Input(position));
    } else if (value instanceof Float) {
      tokens.push("number", value.value);
    } else if (typeof value === "function") {
      tokens.push("function");
    } else if (typeof value !== "object" || value === null) {
      tokens.push(typeof value, value);
    } else if (value instanceof Owned) {
      const local = this.#locals.get(value.handle);
      tokens.push(local === undefined ? "captured" : "local", local ?? value.handle);
    } else if (value instanceof RawBytes) {
      this.#add(value.bytes, depth);
    } else if (isTypedArray(value)) {
      tokens.push(value[Symbol.toStringTag], bitsOf(value).slice());
    } else if (depth > MAX_DEPTH) {
      throw new ValueError(`jit: lists and objects nest at most ${MAX_DEPTH} deep`);
    } else {
      const items = Array.isArray(value) ? value : Object.entries(value).flat();
      tokens.push(Array.isArray(value) ? "list" : "record", items.length);
      for (const item of items) this.#add(item, depth + 1);
    }
  }
}
