// What gpu/webgpu/imports.h asks for.

import { wholeWords } from "./encoder.ts";
import type { Queue, Reading } from "./queue.ts";
import { Memory, Pipeline, type Range } from "./resources.ts";

type Heap = (address: number, size?: number) => Uint8Array<ArrayBuffer>;

interface Entry {
  object: unknown;
  free?: () => void;
}

/** A handle is a position here, and never 0. */
const entries: (Entry | undefined)[] = [undefined];
const vacant: number[] = [];

/** Gives C++ a handle for `object`. */
export function keep(object: unknown, free?: () => void): number {
  const handle = vacant.pop() ?? entries.length;
  entries[handle] = { object, free };
  return handle;
}

export function kept<Kind>(handle: number): Kind {
  return entries[handle]?.object as Kind;
}

const RANGE_WORDS = 3;
const decoder = new TextDecoder();

export function importsFor(heap: Heap): WebAssembly.ModuleImports {
  function words(address: number, count: number): Uint32Array {
    const { buffer, byteOffset } = heap(address, 0);
    return new Uint32Array(buffer, byteOffset, count);
  }

  function range(address: number, index = 0): Range {
    const [memory = 0, offset = 0, size = 0] = words(
      address + 4 * RANGE_WORDS * index,
      RANGE_WORDS,
    );
    return { memory: kept(memory), offset, size };
  }

  const queue = kept<Queue>;
  return {
    allocate(on: number, size: number) {
      const memory = new Memory(queue(on).device, size >>> 0);
      return keep(memory, () => queue(on).free(memory));
    },
    compile(on: number, wgsl: number, size: number, outputs: number, buffers: number) {
      const code = decoder.decode(heap(wgsl, size));
      return keep(new Pipeline(queue(on).device, code, outputs, buffers));
    },
    read_later: (on: number, from: number) => keep(queue(on).read(range(from))),
    release(handle: number) {
      entries[handle]?.free?.();
      entries[handle] = undefined;
      vacant.push(handle);
    },

    dispatch(
      on: number,
      shader: number,
      buffers: number,
      parameters: number,
      count: number,
      columns: number,
      rows: number,
    ) {
      const pipeline = kept<Pipeline>(shader);
      const ranges = Array.from({ length: pipeline.buffers }, (_, i) => range(buffers, i));
      queue(on).dispatch(pipeline, ranges, words(parameters, count), [columns, rows]);
    },
    clear: (on: number, target: number) => queue(on).clear(range(target)),
    copy: (on: number, from: number, to: number) => queue(on).copy(range(from), range(to)),
    write(on: number, from: number, to: number) {
      const target = range(to);
      queue(on).write(heap(from, wholeWords(target.size)), target);
    },
    submit: (on: number) => queue(on).submit(),

    is_lost: (on: number) => queue(on).isLost,
    ran_out: (on: number) => queue(on).ranOut(),
    is_spoilt: (memory: number) => kept<Memory>(memory).failure !== undefined,
    has_arrived: (reading: number) => kept<Reading>(reading).bytes !== undefined,
    collect: (reading: number, to: number) => heap(to).set(kept<Reading>(reading).bytes ?? []),
  };
}
