// What the functions that call a user's function share.

import { DTypeError, quoted, ValueError } from "./errors.ts";

export type AnyFunction = (...args: never[]) => unknown;

export function checkOptions(caller: string, options: object, known: string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new ValueError(`${caller}: has no parameter ${quoted(unknown)}`);
  }
}

/** Well within the stack, whose overflow would leave C++ in the middle of its traces. */
const MAX_NESTING = 128;

let nesting = 0;

export function invoke(caller: string, fn: AnyFunction, args: unknown): unknown {
  if (typeof fn !== "function") throw new TypeError(`${caller}: needs a function to call`);
  if (nesting === MAX_NESTING) {
    throw new ValueError(
      `${caller}: loops, branches and transforms nest at most ${MAX_NESTING} deep; ` +
        "to recurse until an array meets a condition, use while_loop",
    );
  }
  nesting++;
  try {
    const result = (fn as (...args: unknown[]) => unknown)(...(args as unknown[]));
    if (result instanceof Promise) throw new TypeError(`${caller}: the function must not be async`);
    return result;
  } finally {
    nesting--;
  }
}

/** `result`, if it is a list of two. `rule` says what the function should have returned. */
export function asPair(caller: string, result: unknown, rule: string): [unknown, unknown] {
  if (Array.isArray(result) && result.length === 2) return result as [unknown, unknown];
  throw new DTypeError(`${caller}: ${rule}`);
}

/** Refuses a part of a tree that could hide arrays, or change unseen: a Map, say, or a function. */
export function checkPrimitive(caller: string, part: unknown, path: string[]): void {
  if (Object(part) !== part) return;
  const kind = (part as object).constructor?.name || "object";
  const place = path.length > 0 ? ` at ${quoted(path.join("."))}` : "";
  throw new DTypeError(
    `${caller}: takes and returns arrays, primitives, lists and plain objects, not the ${kind}${place}`,
  );
}
