/** A GPU's values need a promise. The CPU's must not wait for one, as the code may never yield. */
export type Soon<Value> = Value | Promise<Value>;

/** Calls `use` as soon as there is a value: at once, if there is one already. */
export function once<From, To>(value: Soon<From>, use: (value: From) => Soon<To>): Soon<To> {
  return value instanceof Promise ? value.then(use) : use(value);
}

export function all<Value>(values: Soon<Value>[]): Soon<Value[]> {
  const waits = values.some((value) => value instanceof Promise);
  return waits ? Promise.all(values) : (values as Value[]);
}
