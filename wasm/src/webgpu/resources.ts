// What a device's work uses. Each is made at its first use, where the queue catches errors.

import type { WeftError } from "../errors.ts";

/** GPUBufferUsage, which Node has no global for. */
export const Usage = {
  mapRead: 0x1,
  copyFrom: 0x4,
  copyTo: 0x8,
  index: 0x10,
  vertex: 0x20,
  uniform: 0x40,
  storage: 0x80,
};

const OF_ARRAYS = Usage.storage | Usage.copyFrom | Usage.copyTo | Usage.vertex | Usage.index;
const COMPUTE_STAGE = 0x4;

/** Why some work did not run. */
export interface Failure {
  kind: typeof WeftError;
  message: string;
}

export class Memory {
  readonly #device: GPUDevice;
  readonly #size: number;
  #buffer: GPUBuffer | undefined;

  /** Set for good once work that should have written it is known not to have run. */
  failure: Failure | undefined;

  constructor(device: GPUDevice, size: number) {
    this.#device = device;
    this.#size = size;
  }

  get isNew(): boolean {
    return this.#buffer === undefined;
  }

  get buffer(): GPUBuffer {
    this.#buffer ??= this.#device.createBuffer({ size: this.#size, usage: OF_ARRAYS });
    return this.#buffer;
  }

  destroy(): void {
    this.#buffer?.destroy();
  }
}

export interface Range {
  memory: Memory;
  offset: number;
  size: number;
}

export class Pipeline {
  readonly #device: GPUDevice;
  readonly #code: string;
  #made: [GPUComputePipeline, GPUBindGroupLayout] | undefined;

  /** The shader's storage buffers, of which the first `outputs` are written. A uniform one follows. */
  readonly buffers: number;
  readonly outputs: number;

  constructor(device: GPUDevice, code: string, outputs: number, buffers: number) {
    this.#device = device;
    this.#code = code;
    this.outputs = outputs;
    this.buffers = buffers;
  }

  /** Readies `pass` for a dispatch. */
  bind(pass: GPUComputePassEncoder, resources: GPUBufferBinding[]): void {
    this.#made ??= this.#make();
    const [pipeline, layout] = this.#made;
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#device.createBindGroup({ layout, entries }));
  }

  // An automatic layout would leave out the buffers that the shader does not use.
  #make(): [GPUComputePipeline, GPUBindGroupLayout] {
    const device = this.#device;
    const typeOf = (binding: number): GPUBufferBindingType =>
      binding < this.outputs ? "storage" : binding < this.buffers ? "read-only-storage" : "uniform";
    const entries = Array.from({ length: this.buffers + 1 }, (_, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type: typeOf(binding) },
    }));
    const layout = device.createBindGroupLayout({ entries });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code: this.#code }), entryPoint: "main" },
    });
    return [pipeline, layout];
  }
}
