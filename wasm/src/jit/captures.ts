// A plan holds what was in the lists, plain objects and typed arrays that its function gave to weft.
// Nothing tells of a write to those, so each call compares them with a copy.

import type { Observer } from "../observers.ts";

/** The bytes of a view, four at a time where that can be done. */
export function bitsOf({
  buffer,
  byteOffset,
  byteLength,
}: ArrayBufferView): Int32Array | Int8Array {
  if (byteLength === 0) return new Int8Array(); // Its buffer may have been transferred.
  return (byteOffset | byteLength) % 4 === 0
    ? new Int32Array(buffer, byteOffset, byteLength / 4)
    : new Int8Array(buffer, byteOffset, byteLength);
}

export function sameItems(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

function contentsOf(container: object): unknown[] | Int32Array | Int8Array {
  if (ArrayBuffer.isView(container)) return bitsOf(container);
  return Array.isArray(container) ? container : Object.entries(container).flat();
}

/** What stays the same object, where a function makes a new view of it at each call. */
function storageOf(container: object): object {
  return ArrayBuffer.isView(container) ? container.buffer : container;
}

/** The containers that one run of a function read, as it first found them. */
export class Captures implements Observer {
  readonly #copies = new Map<object, ArrayLike<unknown>>();

  reading(container: object): void {
    if (!this.#copies.has(container)) this.#copies.set(container, contentsOf(container).slice());
  }

  changed(): boolean {
    for (const [container, copy] of this.#copies) {
      if (!sameItems(contentsOf(container), copy)) return true;
    }
    return false;
  }

  /**
   * A container that the function itself changed may be a temporary, or one that the next call
   * will find. It is a temporary if the run before had another in its place.
   */
  forgetTemporaries(earlier: Captures): void {
    if (!this.changed()) return;
    const lasting = new Set([...earlier.#copies.keys()].map(storageOf));
    for (const [container, copy] of this.#copies) {
      if (lasting.has(storageOf(container)) || sameItems(contentsOf(container), copy)) continue;
      this.#copies.delete(container);
    }
  }
}
