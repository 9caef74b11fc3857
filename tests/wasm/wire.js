// Values as bytes. tests/conformance/harness/wire.py describes the format, and is the other end.

import assert from "node:assert/strict";
import * as np from "weft";
import { Float } from "./node_modules/weft/dist/message.js";

function itemsize(dtype) {
  const bytesPerCount = dtype.startsWith("<U") ? 4 : dtype.startsWith("|S") ? 1 : 1 / 8;
  return dtype === "bool" ? 1 : Number(dtype.match(/\d+/)[0]) * bytesPerCount;
}

/** Python's numbers keep their kinds: a whole float is marked, and an int in a list is a BigInt. */
export function decode(bytes) {
  let position = 0;
  const take = (size) => {
    position += size;
    return bytes.subarray(position - size, position);
  };
  const count = () => Number(take(8).readBigInt64LE());
  const several = (read) => Array.from({ length: count() }, read);
  const string = () => take(count()).toString();

  function array() {
    const dtype = string();
    const shape = several(count);
    const size = shape.reduce((product, extent) => product * extent, itemsize(dtype));
    const stored = np.array(take(size)).view(dtype).reshape(shape);
    const stepped = stored.get(...several(count).map((step) => np.slice(null, null, step)));
    return stepped.transpose(several(count)).broadcast_to(several(count));
  }

  function list(depth) {
    const items = several(() => value(depth + 1));
    const names = several(string);
    if (names.join() === "start,stop,step") return np.slice(...items);
    return names.length > 0 ? Object.fromEntries(names.map((name, i) => [name, items[i]])) : items;
  }

  function value(depth) {
    const tag = take(1).toString();
    if (tag === "N") return null;
    if (tag === "?") return take(1)[0] !== 0;
    if (tag === "S" || tag === "T") return string();
    if (tag === "A") return array();
    if (tag === "L") return list(depth);
    if (tag === "d") {
      const number = take(8).readDoubleLE();
      return Number.isInteger(number) ? new Float(number) : number;
    }
    const integer = tag === "q" ? take(8).readBigInt64LE() : take(8).readBigUInt64LE();
    const isArgument = depth === 2 && Number.isSafeInteger(Number(integer));
    return isArgument ? Number(integer) : integer;
  }

  return value(0);
}

const integer = (number) => new Uint8Array(BigInt64Array.of(BigInt(number)).buffer);
const string = (text) => [integer(Buffer.byteLength(text)), Buffer.from(text)];

/** JavaScript names a dtype by a string, so one that is a result must be marked. */
export class DTypeName extends String {}

/** Yields the bytes in pieces, some of them promised. */
export function* encode(value) {
  if (value === null || value === undefined) {
    yield Buffer.from("N");
  } else if (typeof value === "boolean") {
    yield* [Buffer.from("?"), Uint8Array.of(Number(value))];
  } else if (Number.isSafeInteger(value)) {
    yield* [Buffer.from("q"), integer(value)];
  } else if (typeof value === "number") {
    yield* [Buffer.from("d"), new Uint8Array(Float64Array.of(value).buffer)];
  } else if (typeof value === "string" || value instanceof DTypeName) {
    yield* [Buffer.from(value instanceof DTypeName ? "T" : "S"), ...string(String(value))];
  } else if (value instanceof np.Array) {
    assert.equal(value.device, np.get_context().device, "a result has left the device");
    yield* [Buffer.from("A"), ...string(value.dtype), ...[value.ndim, ...value.shape].map(integer)];
    yield value.ravel().view(np.uint8).data();
  } else {
    const names = Array.isArray(value) ? [] : Object.keys(value);
    yield* [Buffer.from("L"), integer(Object.values(value).length)];
    for (const item of Object.values(value)) yield* encode(item);
    yield* [integer(names.length), ...names.flatMap(string)];
  }
}
