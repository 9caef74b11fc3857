import { type Pipeline, type Range, Usage } from "./resources.ts";

/** kParameterWords of gpu/ir/shader.h: every shader binds this many, however few it reads. */
const BOUND_WORDS = 4096;
const WORD = 4;

export function wholeWords(size: number): number {
  return Math.ceil(size / WORD) * WORD;
}

/** The parameters of all the dispatches in one submission, in one uniform buffer. */
export class Parameters {
  /** No dispatch's parameters start past this word. */
  static readonly #LAST_START = 4 * BOUND_WORDS;

  readonly #device: GPUDevice;
  readonly #step: number;
  readonly #words = new Uint32Array(Parameters.#LAST_START + BOUND_WORDS);
  readonly #buffer: GPUBuffer;
  #used = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#step = device.limits.minUniformBufferOffsetAlignment / WORD;
    const usage = Usage.uniform | Usage.copyTo;
    this.#buffer = device.createBuffer({ size: this.#words.byteLength, usage });
  }

  get isFull(): boolean {
    return this.#used > Parameters.#LAST_START;
  }

  add(words: Uint32Array): GPUBufferBinding {
    const start = this.#used;
    this.#words.set(words, start);
    this.#used += Math.ceil(words.length / this.#step) * this.#step;
    return { buffer: this.#buffer, offset: start * WORD, size: BOUND_WORDS * WORD };
  }

  /** Work that was submitted before still sees the earlier ones. */
  upload(): void {
    this.#device.queue.writeBuffer(this.#buffer, 0, this.#words, 0, this.#used);
    this.#used = 0;
  }
}

/** A command encoder whose neighbouring dispatches share a pass. */
export class Encoder {
  readonly #commands: GPUCommandEncoder;
  #pass: GPUComputePassEncoder | undefined;

  constructor(device: GPUDevice) {
    this.#commands = device.createCommandEncoder();
  }

  dispatch(
    pipeline: Pipeline,
    ranges: Range[],
    parameters: GPUBufferBinding,
    grid: [number, number],
  ): void {
    this.#pass ??= this.#commands.beginComputePass();
    const bound = ranges.map(({ memory, offset, size }) => ({
      buffer: memory.buffer,
      offset,
      size,
    }));
    pipeline.bind(this.#pass, [...bound, parameters]);
    this.#pass.dispatchWorkgroups(...grid);
  }

  clear({ memory, offset, size }: Range): void {
    this.#outsidePass().clearBuffer(memory.buffer, offset, size);
  }

  copy({ memory, offset, size }: Range, to: GPUBuffer, at: number): void {
    this.#outsidePass().copyBufferToBuffer(memory.buffer, offset, to, at, wholeWords(size));
  }

  finish(): GPUCommandBuffer {
    return this.#outsidePass().finish();
  }

  #outsidePass(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    return this.#commands;
  }
}
