// JavaScript values as messages. bridge/exchange.cc reads them.

import { DTypeError, ValueError } from "./errors.ts";
import type { Callback, Message } from "./module.ts";
import { noteCall, noteRead } from "./observers.ts";
import { Owned } from "./owned.ts";

const NONE = 0;
const BOOL = 1;
const INTEGER = 2;
const BIG_INTEGER = 3;
const FLOAT = 4;
const STRING = 5;
const ARRAY = 6;
const ELEMENTS = 7;
const BYTES = 8;
const LIST = 9;
const RECORD = 10;

export const MAX_DEPTH = 64;

/** Which whole numbers are integers, since JavaScript cannot tell 1.0 from 1. */
export type Integers = "everywhere" | "outside lists" | "nowhere";

/** A number that is a float even if it is whole. */
export class Float {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

/** Bytes for C++ itself to read, where a typed array would go to the context's device. */
export class RawBytes {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }
}

/** The part of an array that a message needs. */
export class OwnedArray extends Owned {}

/** Python's `start:stop:step`. */
export class Slice {
  readonly start: number | bigint | null;
  readonly stop: number | bigint | null;
  readonly step: number | bigint | null;

  /** @internal */
  constructor(start: Slice["start"], stop: Slice["stop"], step: Slice["step"]) {
    this.start = start;
    this.stop = stop;
    this.step = step;
  }
}

export function isInteger(value: unknown): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isTypedArray(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

const encoder = new TextEncoder();

export class Writer implements Message {
  readonly words: number[] = [];
  readonly attachments: (Uint8Array | Callback)[] = [];
  readonly #function: string;

  /** Errors start with `name`. */
  constructor(name: string) {
    this.#function = name;
  }

  write(value: unknown, integers: Integers, depth = 0): this {
    const { words } = this;
    if (value instanceof OwnedArray) {
      words.push(ARRAY, value.handle);
    } else if (typeof value === "number") {
      const allowed = integers === "everywhere" || (integers === "outside lists" && depth === 0);
      words.push(allowed && isInteger(value) ? INTEGER : FLOAT, value);
    } else if (value === null || value === undefined) {
      words.push(NONE);
    } else if (typeof value === "boolean") {
      words.push(BOOL, Number(value));
    } else if (typeof value === "string") {
      const bytes = encoder.encode(value);
      words.push(STRING, bytes.length, this.#attach(bytes));
    } else if (depth >= MAX_DEPTH && typeof value === "object" && !(value instanceof Float)) {
      throw new ValueError(`${this.#function}: lists nest at most ${MAX_DEPTH} deep`);
    } else if (Array.isArray(value)) {
      noteRead(value);
      words.push(LIST, value.length);
      for (const item of value) this.write(item, integers, depth + 1);
    } else {
      this.#writeRare(value, integers, depth);
    }
    return this;
  }

  #writeRare(value: NonNullable<unknown>, integers: Integers, depth: number): void {
    const { words } = this;
    if (value instanceof Float) {
      words.push(FLOAT, value.value);
    } else if (value instanceof RawBytes) {
      noteRead(value.bytes);
      words.push(BYTES, value.bytes.length, this.#attach(value.bytes));
    } else if (value instanceof Owned) {
      throw new DTypeError(`${this.#function}: cannot take a ${value.constructor.name}`);
    } else if (typeof value === "bigint") {
      if (value < -(2n ** 63n) || value >= 2n ** 64n) {
        throw new ValueError(`${this.#function}: ${value} does not fit in 64 bits`);
      }
      words.push(BIG_INTEGER, Number(value >> 32n), Number(BigInt.asUintN(32, value)));
    } else if (typeof value === "function") {
      const callback: Callback = (args) => {
        const result = value(...args);
        noteCall("return", [result]);
        return new Writer(this.#function).write(result, "outside lists");
      };
      this.#writeRecord([["callback", this.#attach(callback)]], "everywhere", depth);
    } else if (isTypedArray(value)) {
      noteRead(value);
      // "BigInt64Array" holds int64, and "Uint8ClampedArray" uint8.
      const dtype = value[Symbol.toStringTag].replace(/Big|Clamped|Array/g, "").toLowerCase();
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      words.push(ELEMENTS);
      this.write(dtype, integers);
      words.push(value.length, this.#attach(bytes));
    } else if (value instanceof Slice || isPlainObject(value)) {
      noteRead(value);
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      this.#writeRecord(entries, integers, depth);
    } else {
      const kind = Object.prototype.toString.call(value);
      throw new DTypeError(`${this.#function}: cannot take an ${kind.slice(1, -1)}`);
    }
  }

  #writeRecord(entries: [string, unknown][], integers: Integers, depth: number): void {
    this.words.push(RECORD, entries.length);
    for (const [name, item] of entries) this.write(name, integers).write(item, integers, depth + 1);
  }

  #attach(attachment: Uint8Array | Callback): number {
    return this.attachments.push(attachment) - 1;
  }
}
