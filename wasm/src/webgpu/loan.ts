/// <reference lib="dom" preserve="true" />

// An array's memory on a WebGPU device: to copy to the CPU, or for the application to draw from.

import { RawBytes } from "../message.ts";
import type { NDArray } from "../ndarray.ts";
import { Claim, Owned } from "../owned.ts";
import { row } from "../registry.ts";
import { kept } from "./imports.ts";
import type { Queue, Reading } from "./queue.ts";
import type { Memory, Range } from "./resources.ts";

type Terms = [loan: number, queue: number, memory: number, offset: number, size: number];

const lend = row<Terms>("lend");
const check = row("loan.check");
const arrived = row<NDArray>("loan.arrived");

/** Keeps an array's elements as they are, in C order, until it is disposed. */
class Loan extends Owned {
  readonly #caller: string;
  readonly queue: Queue;
  /** Nothing for an empty array. */
  readonly range: Range | undefined;

  constructor(array: NDArray, caller: string) {
    const [loan, queue, memory, offset, size] = lend(array, caller);
    super(new Claim(loan));
    this.#caller = caller;
    this.queue = kept(queue);
    this.range = size > 0 ? { memory: kept<Memory>(memory), offset, size } : undefined;
  }

  /** Rejects if the work behind the array, or `reading`, failed or met a bad value. */
  async confirm(reading?: Reading): Promise<void> {
    await this.queue.settled();
    const failure = this.range?.memory.failure ?? reading?.failure;
    if (failure) throw new failure.kind(`${this.#caller}: ${failure.message}`);
    check(this.handle, this.#caller);
  }
}

/** A copy on the CPU. Errors start with `caller`. */
export async function download(array: NDArray, caller: string): Promise<NDArray> {
  using loan = new Loan(array, caller);
  const reading = loan.range && loan.queue.read(loan.range);
  await loan.confirm(reading);
  return arrived(loan.handle, new RawBytes(reading?.bytes ?? new Uint8Array()));
}

/** An array's elements in C order. They stay as they are until this is disposed. */
export interface Shared extends Disposable {
  readonly device: GPUDevice;
  /** For reading, as storage, vertices, indices or the source of a copy. An empty array has none. */
  readonly buffer: GPUBuffer | null;
  /** In bytes, and aligned for a storage binding. */
  readonly offset: number;
  readonly size: number;
  dispose(): void;
}

/** Kept from the collector, since an application may hold nothing but the buffer. */
const outstanding = new Set<Loan>();

/**
 * Lends out the buffer of an array that is on a WebGPU device. Work that is submitted to the
 * device's queue from then on sees the elements.
 */
export async function share(array: NDArray): Promise<Shared> {
  const loan = new Loan(array, "share");
  outstanding.add(loan);
  const dispose = () => {
    outstanding.delete(loan);
    loan.dispose();
  };
  try {
    await loan.confirm();
  } catch (error) {
    dispose();
    throw error;
  }
  const { memory, offset = 0, size = 0 } = loan.range ?? {};
  const buffer = memory?.buffer ?? null;
  return { device: loan.queue.device, buffer, offset, size, dispose, [Symbol.dispose]: dispose };
}
