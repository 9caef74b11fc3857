// The other end of io/codec/deflate_javascript.cc.

import { deflateSync, Inflate } from "./fflate.js";

const Inflated = { exactly: 0, tooShort: 1, tooLong: 2, corrupt: 3 };

// This much input can swell to 16 MiB, which bounds the work done past the end of the output.
const PIECE = 16 << 10;

export function deflate(input: Uint8Array, room: Uint8Array): number {
  const compressed = deflateSync(input);
  room.set(compressed);
  return compressed.length;
}

export function inflate(input: Uint8Array, output: Uint8Array): number {
  let size = 0;
  const stream = new Inflate((piece) => {
    if (size < output.length) output.set(piece.subarray(0, output.length - size), size);
    size += piece.length;
  });
  try {
    for (let start = 0; start < input.length && size <= output.length; start += PIECE) {
      stream.push(input.subarray(start, start + PIECE), start + PIECE >= input.length);
    }
  } catch {
    return Inflated.corrupt;
  }
  if (size === output.length) return Inflated.exactly;
  return size < output.length ? Inflated.tooShort : Inflated.tooLong;
}
