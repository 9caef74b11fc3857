// Speaks as tests/conformance/runner/main.cc does, and makes each call through the package.
//
// Usage: conformance_runner.js CPU|WebGPU

import { readSync } from "node:fs";
import * as np from "weft";
import { describe, functionNames, Kind } from "./node_modules/weft/dist/registry.js";
import { DTypeName, decode, encode } from "./wire.js";

/** Writes to an array that shares its memory, and to one that does not and so changes in place. */
function writeBothWays(a, write) {
  const shared = a.get(np.ellipsis);
  const alone = np.full(a.shape, a);
  np.eval(alone);
  return [write(shared), write(alone), a];
}

const accumulating = (method) => [
  "*a index *value",
  (a, index, value) => writeBothWays(a, (x) => x[method](index, value)),
];

/** What C++ has rows for in its tests alone. Parameters that take arrays are marked with a star. */
const METHODS = {
  "index.read": ["*a index", (a, index) => a.get(...index)],
  "index.read_fused": [
    "*a index then",
    (a, index, then) => np.add(np.add(a, a).get(...index), 1n).get(...then),
  ],
  "index.assign": [
    "*a index *value",
    (a, index, value) => writeBothWays(a, (x) => x.set(index, value)),
  ],
  "index.add_at": accumulating("add_at"),
  "index.min_at": accumulating("min_at"),
  "index.max_at": accumulating("max_at"),
  "index.copy_within": [
    "*a index source",
    (a, index, source) => writeBothWays(a, (x) => x.set(index, x.get(...source))),
  ],
  "ndarray.astype": ["*a dtype", (a, dtype) => a.astype(dtype)],
  "ndarray.view": ["*a dtype", (a, dtype) => a.view(dtype)],
  "ndarray.reshape": ["*a shape", (a, shape) => a.reshape(shape)],
  "ndarray.transpose": ["*a", (a) => a.T],
  "ndarray.item": ["*a position", (a, position) => Math.trunc(a.item(position))],
};

/** The callbacks that cases choose by name. */
const CALLBACKS = {
  apply_along_axis: {
    first: (v) => v.get(0),
    reversed: (v) => np.flip(v),
    table: (v) => v.get(np.slice(2), np.newaxis).less(v.get(np.slice(3))),
    other: (v) => np.flatnonzero(v),
  },
  apply_over_axes: {
    first: (x, axis) => np.take(x, 0, axis),
    reversed: (x, axis) => np.flip(x, axis),
    other: (x) => np.ravel(x),
  },
  fromfunction: {
    last: (...indices) => indices.at(-1),
    less: (i, j) => i.less(j),
  },
  mask_indices: { triu: (m, k) => np.triu(m, k), tril: (m, k) => np.tril(m, k) },
  piecewise: {
    double: (x) => x.add(x),
    half: (x) => x.divide(2),
    reversed: (x) => np.flip(x),
    other: () => 3,
  },
};

function withCallbacks(value, table) {
  if (typeof value === "string") return table[value] ?? table.other ?? value;
  return Array.isArray(value) ? value.map((item) => withCallbacks(item, table)) : value;
}

function parametersOf(name) {
  if (name in METHODS) {
    const marked = METHODS[name][0].split(" ");
    return marked.map((one) => [one.replace("*", ""), one[0] === "*", false, true, null]);
  }
  return describe(name).parameters.map((one) => {
    const takesArrays = (one.kinds & (Kind.array | Kind.arrays)) !== 0;
    return [one.name, takesArrays, one.keywordOnly, one.required, one.fallback];
  });
}

function resultOf([name, precision, positional, keywords]) {
  np.set_context({ precision });
  if (name in METHODS) {
    return METHODS[name][1](
      ...parametersOf(name).map(([key], i) => positional[i] ?? keywords[key]),
    );
  }
  const prepare = (value) => (name in CALLBACKS ? withCallbacks(value, CALLBACKS[name]) : value);
  // By design, a lone number is float32 or widens in these, so Python's ints go as BigInts.
  const differs = /^((as)?array|add|subtract|multiply|power)$/.test(name);
  const exact = (value) => (differs && Number.isInteger(value) ? BigInt(value) : prepare(value));
  const options = Object.fromEntries(Object.entries(keywords).map(([k, v]) => [k, exact(v)]));
  const result = name.split(".").reduce((at, key) => at[key], np)(
    ...positional.map(exact),
    options,
  );
  return describe(name).result === Kind.dtype ? new DTypeName(result) : result;
}

async function answer(request) {
  try {
    return await Promise.all(np.scope(() => [...encode([null, resultOf(decode(request))])]));
  } catch (error) {
    const misspelt = /has no parameter|needs a value for \w+$|positional arguments/.test(
      error.message,
    );
    const expected = error instanceof np.Error && !(misspelt && error instanceof np.ValueError);
    return [...encode([expected ? error.name : "UnexpectedError", error.message])];
  }
}

function receive(size) {
  const bytes = Buffer.alloc(size);
  for (let filled = 0; filled < size; ) {
    const count = readSync(0, bytes, filled, size - filled);
    if (count === 0) process.exit();
    filled += count;
  }
  return bytes;
}

const send = (pieces) => new Promise((done) => process.stdout.write(Buffer.concat(pieces), done));

if (process.argv[2] !== "CPU") {
  const { gpu } = await import("./dawn.js");
  np.set_context({ device: await np.webgpu({ gpu }) });
}

const names = [
  ...functionNames().filter((name) => !name.startsWith("js.")),
  ...Object.keys(METHODS),
];
await send([...encode(names.map((name) => [name, parametersOf(name)]))]);
for (;;) await send(await answer(receive(Number(receive(8).readBigInt64LE()))));
