// Prints the path of all that the package exports, with the members of its classes.

import * as np from "weft";

const BUILT_IN = new Set(["arguments", "caller", "length", "name", "prototype"]);

// These are marked @internal, and so are not in the type declarations.
const INTERNAL = new Set(["constructor", "entrust", "handle"]);

function* members(owner, path) {
  for (const key of Reflect.ownKeys(owner)) {
    const isStatic = typeof owner === "function";
    if (INTERNAL.has(key) || (isStatic && BUILT_IN.has(key))) continue;
    yield typeof key === "symbol" ? `${path}[${key.description}]` : `${path}.${key}`;
  }
}

function* exported(namespace, prefix) {
  for (const [name, value] of Object.entries(namespace)) {
    const path = prefix + name;
    yield path;
    if (value?.[Symbol.toStringTag] === "Module") yield* exported(value, `${path}.`);
    if (typeof value !== "function") continue;
    yield* members(value, path);
    // What a class inherits from another of weft's is public too.
    let prototype = value.prototype;
    while (prototype && ![Object.prototype, Error.prototype].includes(prototype)) {
      yield* members(prototype, `${path}.prototype`);
      prototype = Object.getPrototypeOf(prototype);
    }
  }
}

for (const path of new Set(exported(np, ""))) console.log(path);
