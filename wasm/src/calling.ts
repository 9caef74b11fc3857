// What the functions that call a user's function share.

import { DTypeError, quoted, ValueError } from "./errors.ts";

export type AnyFunction = (...args: never[]) => unknown;

export function checkOptions(caller: string, options: object, known: string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new ValueError(`${caller}: has no parameter ${quoted(unknown)}`);
  }
}

export function invoke(caller: string, fn: AnyFunction, args: unknown): unknown {
  const result = (fn as (...args: unknown[]) => unknown)(...(args as unknown[]));
  if (result instanceof Promise) throw new TypeError(`${caller}: the function must not be async`);
  return result;
}

/** `result`, if it is a list of two. `rule` says what the function should have returned. */
export function asPair(caller: string, result: unknown, rule: string): [unknown, unknown] {
  if (Array.isArray(result) && result.length === 2) return result as [unknown, unknown];
  throw new DTypeError(`${caller}: ${rule}`);
}

/** Refuses a part of a tree that could hide arrays, or change unseen: a Map, say, or a function. */
export function checkPrimitive(caller: string, part: unknown): void {
  if (Object(part) !== part) return;
  throw new DTypeError(`${caller}: takes and returns arrays, primitives, lists and plain objects`);
}
