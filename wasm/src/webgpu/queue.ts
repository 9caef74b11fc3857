// One device's work, in order and in batches.
//
// WebGPU says only later that work did not run, for want of memory say. Then all that the work
// should have written is marked with the failure, and so is all that is computed from that.

import { DeviceError, MemoryError } from "../errors.ts";
import { Encoder, Parameters, wholeWords } from "./encoder.ts";
import { type Failure, type Memory, type Pipeline, type Range, Usage } from "./resources.ts";

/** A batch goes at the end of the task, or at this length, so that the device need not idle. */
const MOST_COMMANDS = 64;

/** Innermost first, since want of memory makes all that follows invalid too. */
const ERROR_FILTERS = ["out-of-memory", "internal", "validation"] as const;

const LOST: Failure = { kind: DeviceError, message: "the WebGPU device was lost" };

/** Bytes on their way to the host. If the work fails, zeros arrive. */
export interface Reading {
  readonly size: number;
  bytes?: Uint8Array;
  failure?: Failure;
}

interface Effect {
  uses: Memory[];
  writes: Memory[];
}

interface Command extends Effect {
  encode(encoder: Encoder, staging: GPUBuffer): void;
}

class Batch {
  readonly commands: Command[] = [];
  /** Each with its place in the staging buffer. */
  readonly readings = new Map<Reading, number>();
  readonly used = new Set<Memory>();
  readonly freed: Memory[] = [];
  stagedBytes = 0;
}

function failureAmong(memories: Memory[]): Failure | undefined {
  return memories.find((memory) => memory.failure)?.failure;
}

/** Nothing if the device has been destroyed since the buffer was mapped, which unmaps it. */
function contentsOf(mapped: GPUBuffer): Uint8Array | undefined {
  try {
    return new Uint8Array(mapped.getMappedRange());
  } catch {
    return undefined;
  }
}

export class Queue {
  readonly device: GPUDevice;
  readonly #parameters: Parameters;
  #batch = new Batch();
  /** Resolves once the outcome of all submitted work is recorded. */
  #reviewed: Promise<void> = Promise.resolve();
  #isLost = false;
  #ranOut = false;

  constructor(device: GPUDevice) {
    this.device = device;
    this.#parameters = new Parameters(device);
    device.lost.then(() => {
      this.#isLost = true;
    });
  }

  get isLost(): boolean {
    return this.#isLost;
  }

  /** Whether memory has run out since the last call. */
  ranOut(): boolean {
    const ranOut = this.#ranOut;
    this.#ranOut = false;
    return ranOut;
  }

  dispatch(pipeline: Pipeline, ranges: Range[], words: Uint32Array, grid: [number, number]): void {
    const parameters = this.#parameters.add(words);
    const uses = ranges.map((range) => range.memory);
    this.#add(uses, pipeline.outputs, (encoder) =>
      encoder.dispatch(pipeline, ranges, parameters, grid),
    );
  }

  clear(range: Range): void {
    this.#add([range.memory], 1, (encoder) => encoder.clear(range));
  }

  copy(from: Range, to: Range): void {
    this.#add([to.memory, from.memory], 1, (encoder) =>
      encoder.copy(from, to.memory.buffer, to.offset),
    );
  }

  read(from: Range): Reading {
    const reading = { size: from.size };
    const at = this.#batch.stagedBytes;
    this.#batch.readings.set(reading, at);
    this.#batch.stagedBytes += wholeWords(from.size);
    this.#add([from.memory], 0, (encoder, staging) => encoder.copy(from, staging, at));
    return reading;
  }

  /** `bytes` are whole words, and are free on return. */
  write(bytes: Uint8Array<ArrayBuffer>, { memory, offset }: Range): void {
    // A write overtakes what is not yet submitted.
    if (this.#batch.used.has(memory)) this.submit();
    const caught = this.#catching(() =>
      this.device.queue.writeBuffer(memory.buffer, offset, bytes),
    );
    this.#review([{ uses: [], writes: [memory] }], caught);
  }

  free(memory: Memory): void {
    if (this.#batch.used.has(memory)) this.#batch.freed.push(memory);
    else memory.destroy();
  }

  submit(): void {
    const { commands, readings, freed, stagedBytes } = this.#batch;
    if (commands.length === 0) return;
    this.#batch = new Batch();

    let staging: GPUBuffer | undefined;
    let mapped: Promise<boolean> | undefined;
    const caught = this.#catching(() => {
      const usage = Usage.mapRead | Usage.copyTo;
      if (stagedBytes > 0) staging = this.device.createBuffer({ size: stagedBytes, usage });
      const encoder = new Encoder(this.device);
      for (const { uses, encode } of commands) {
        // One invalid buffer would stop the whole batch.
        if (!failureAmong(uses)) encode(encoder, staging as GPUBuffer);
      }
      this.#parameters.upload();
      this.device.queue.submit([encoder.finish()]);
      mapped = staging?.mapAsync(Usage.mapRead).then(
        () => true,
        () => false,
      );
    });
    for (const memory of freed) memory.destroy();

    this.#review(commands, caught, async (failure) => {
      const all = (await mapped) && staging ? contentsOf(staging) : undefined;
      for (const [reading, at] of readings) {
        const bytes = failure ? undefined : all?.slice(at, at + reading.size);
        reading.bytes = bytes ?? new Uint8Array(reading.size);
        if (!bytes) reading.failure = failure ?? LOST;
      }
      staging?.destroy();
    });
  }

  /** Resolves once every reading so far has arrived, and every failure is marked. */
  settled(): Promise<void> {
    this.submit();
    return this.#reviewed;
  }

  /** The command writes the first `outputs` of what it `uses`. */
  #add(uses: Memory[], outputs: number, encode: Command["encode"]): void {
    const { commands, used } = this.#batch;
    if (commands.length === 0) queueMicrotask(() => this.submit());
    // Making a buffer can fail as a write can.
    const writes = uses.filter((memory, i) => i < outputs || (memory.isNew && !used.has(memory)));
    commands.push({ uses, writes, encode });
    for (const memory of uses) used.add(memory);
    if (commands.length === MOST_COMMANDS || this.#parameters.isFull) this.submit();
  }

  /** Calls `action`, and keeps its errors from the application's own handlers. */
  async #catching(action: () => void): Promise<Failure | undefined> {
    const { device } = this;
    for (const filter of ERROR_FILTERS.toReversed()) device.pushErrorScope(filter);
    action();
    const popped = Promise.all(ERROR_FILTERS.map(() => device.popErrorScope()));
    const errors = await popped.catch(() => undefined);
    if (!errors) return LOST;
    const [memory, ...others] = errors;
    this.#ranOut ||= Boolean(memory);
    if (memory) return { kind: MemoryError, message: "the WebGPU device ran out of memory" };
    const error = others.find((found) => found);
    return error
      ? { kind: DeviceError, message: `WebGPU refused the work: ${error.message}` }
      : undefined;
  }

  #review(
    effects: Effect[],
    caught: Promise<Failure | undefined>,
    then?: (failure: Failure | undefined) => Promise<void>,
  ): void {
    this.#reviewed = Promise.all([caught, this.#reviewed]).then(([failure]) => {
      for (const { uses, writes } of effects) {
        const cause = failureAmong(uses) ?? failure;
        for (const memory of writes) memory.failure ??= cause;
      }
      return then?.(failure);
    });
  }
}
