// What `jit` learns of a function while it runs.

export interface Observer {
  /** weft is about to look into a list, a plain object or a typed array. */
  reading?(container: object): void;
  /** The function is about to call the row of that name, or to "return" from a callback. */
  calling?(name: string, args: readonly unknown[]): void;
  /** It has been given a new object in WebAssembly's memory. */
  made?(handle: number): void;
}

export let observers: readonly Observer[] = [];

function withObservers<Result>(all: readonly Observer[], body: () => Result): Result {
  const outer = observers;
  observers = all;
  try {
    return body();
  } finally {
    observers = outer;
  }
}

/** Calls `body`, which one more observer watches. */
export function observed<Result>(observer: Observer, body: () => Result): Result {
  return withObservers([...observers, observer], body);
}

/** Calls `body`, which is weft's own business. */
export function unobserved<Result>(body: () => Result): Result {
  return withObservers([], body);
}

export function noteRead(container: object): void {
  for (const observer of observers) observer.reading?.(container);
}

export function noteCall(name: string, args: readonly unknown[]): void {
  for (const observer of observers) observer.calling?.(name, args);
}

export function noteMade(handle: number): void {
  for (const observer of observers) observer.made?.(handle);
}
