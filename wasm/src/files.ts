// npy and npz files, as bytes.

import { onHost } from "./context.ts";
import { DTypeError } from "./errors.ts";
import { isPlainObject, RawBytes } from "./message.ts";
import { takeDelivery } from "./module.ts";
import type { ArrayLike, Int, NDArray } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";
import { type Named, toObject } from "./tree.ts";

export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Arrays by name, or any number of arrays, which get the keys `arr_0`, `arr_1`, ... */
export type Members = [named: Record<string, ArrayLike> | Map<string, NDArray> | Npz] | ArrayLike[];

const saveNpy = row("save");
const saveStored = row("savez");
const saveCompressed = row("savez_compressed");
const loadNpy = row<NDArray>("load");
const openNpz = row<number>("load_npz");
const keys = row<string[]>("npz.keys");
const has = row<boolean>("npz.has");
const get = row<NDArray>("npz.get");

function bytesOf(caller: string, file: Bytes): RawBytes {
  if (ArrayBuffer.isView(file)) {
    return new RawBytes(new Uint8Array(file.buffer, file.byteOffset, file.byteLength));
  }
  if (typeof file?.byteLength === "number") return new RawBytes(new Uint8Array(file));
  throw new DTypeError(`${caller}: needs the bytes of a file, as an ArrayBuffer or a view of one`);
}

function contentsOf(members: Members): unknown {
  const [first] = members;
  const named = isPlainObject(first) || first instanceof Map || first instanceof Npz;
  return named && members.length === 1 ? onHost(() => toObject(first as Named)) : members;
}

/** An open archive. Iterating gives (key, array) pairs, reading each member as it is reached. */
export class Npz extends Owned {
  /** In the order of the file. */
  keys(): string[] {
    return keys(this.handle);
  }

  has(key: string): boolean {
    return has(this.handle, key);
  }

  /** Reads a member. One that is missing or corrupt is an IoError, and does not affect the others. */
  get(key: string): NDArray {
    return get(this.handle, key);
  }

  *[Symbol.iterator](): Generator<[string, NDArray], void> {
    for (const key of this.keys()) yield [key, this.get(key)];
  }
}

/** An npy file. */
export function save(arr: ArrayLike): Uint8Array<ArrayBuffer> {
  saveNpy(arr);
  return takeDelivery();
}

/** An npz file, whose bytes are those that C++ writes for the same keys and arrays. */
export function savez(...members: Members): Uint8Array<ArrayBuffer> {
  saveStored(contentsOf(members));
  return takeDelivery();
}

/** The same with DEFLATE. The bytes depend on the library that compresses. */
export function savez_compressed(...members: Members): Uint8Array<ArrayBuffer> {
  saveCompressed(contentsOf(members));
  return takeDelivery();
}

/** The hex SHA-256 of what `savez` gives. Browsers offer this on HTTPS and on localhost. */
export async function digest(...members: Members): Promise<string> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", savez(...members)));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Reads an npy file. Never unpickles. */
export function load(file: Bytes): NDArray {
  return loadNpy(bytesOf("load", file));
}

/** Opens an npz file. A member over `max_bytes` is refused. */
export function load_npz(file: Bytes, options: { max_bytes?: Int } = {}): Npz {
  return new Npz(new Claim(openNpz(bytesOf("load_npz", file), options)));
}
