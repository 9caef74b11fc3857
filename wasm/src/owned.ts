/// <reference lib="esnext.disposable" preserve="true" />

import { ValueError } from "./errors.ts";
import { enterScopesWith, release } from "./module.ts";
import { noteMade } from "./observers.ts";

// The symbol that compilers of `using` fall back on where the language does not have it yet.
(Symbol as { dispose: symbol }).dispose ??= Symbol.for("Symbol.dispose");

/** Apart from its object, so that it outlasts it. The handle is 0 once freed. */
export class Claim {
  handle: number;

  constructor(handle: number) {
    this.handle = handle;
  }
}

function free(claim: Claim): void {
  const { handle } = claim;
  claim.handle = 0;
  if (handle !== 0) release(handle);
}

const collector = new FinalizationRegistry(free);

/** What the innermost scope has made. The collector hears only of what leaves every scope. */
let made: Owned[] | undefined;

const FREED =
  "the value was freed by dispose, using or scope, or at the end of the loop body, branch or " +
  "host function that made it";

/** An object in WebAssembly's memory. Garbage collection frees it, or `dispose` does sooner. */
export class Owned {
  readonly #claim: Claim;

  /** @internal */
  constructor(claim: Claim, scoped = false) {
    // Users can reach this, and what they pass would be taken for an address.
    if (!(claim instanceof Claim)) {
      throw new TypeError("this is not made with new: call np.array, np.load_npz or np.node");
    }
    this.#claim = claim;
    noteMade(claim.handle);
    if (scoped) this.entrust();
    else collector.register(this, this.#claim);
  }

  /** @internal Hands it to the innermost scope, or else to the collector. */
  entrust(): void {
    if (made) made.push(this);
    else collector.register(this, this.#claim);
  }

  /** @internal */
  get handle(): number {
    const { handle } = this.#claim;
    if (handle === 0) throw new ValueError(FREED);
    return handle;
  }

  get disposed(): boolean {
    return this.#claim.handle === 0;
  }

  /** Frees it now. Any later use is a ValueError, and disposing again does nothing. */
  dispose(): void {
    free(this.#claim);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Every object that can be reached from `root`, through properties, maps and sets. */
function reachable(root: unknown): Set<unknown> {
  const found = new Set([root]);
  for (const value of found) {
    if (typeof value !== "object" || value === null) continue;
    if (value instanceof Owned || ArrayBuffer.isView(value)) continue;
    const parts =
      value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
    for (const part of parts) if (typeof part === "object") found.add(part);
  }
  return found;
}

/** Calls `body` as if outside every scope. */
export function unscoped<Result>(body: () => Result): Result {
  const outer = made;
  made = undefined;
  try {
    return body();
  } finally {
    made = outer;
  }
}

/** Returns what ends the scope, and frees all that was made in it and is not `kept`. */
function enterScope(): (kept?: Set<unknown>) => void {
  const outer = made;
  const inner: Owned[] = [];
  made = inner;
  return (kept) => {
    made = outer;
    for (const owned of inner) {
      if (kept?.has(owned)) owned.entrust();
      else owned.dispose();
    }
  };
}

enterScopesWith(enterScope);

const NOT_ASYNC = "scope: the function must not be async, since the scope ends at its first await";

/** Calls `body`, then frees the arrays that it made, except those in what it returns. */
export function scope<Result>(body: () => Result): Result {
  if (body.constructor.name === "AsyncFunction") throw new TypeError(NOT_ASYNC);
  const leave = enterScope();
  let kept: Set<unknown> | undefined;
  try {
    const result = body();
    if (result instanceof Promise) throw new TypeError(NOT_ASYNC);
    kept = reachable(result);
    return result;
  } finally {
    leave(kept);
  }
}
