/// <reference lib="dom" preserve="true" />

import { DeviceError } from "../errors.ts";
import { row } from "../registry.ts";
import { keep } from "./imports.ts";
import { Queue } from "./queue.ts";

export interface WebGpuOptions {
  /** The application's own device, to compute on. */
  device?: GPUDevice;
  /** Where to ask for an adapter, in place of `navigator.gpu`. Node has none of its own. */
  gpu?: GPU;
}

interface Opened {
  name: string;
  queue: Queue;
}

const addDevice = row<string>("webgpu");

const byDevice = new WeakMap<GPUDevice, Opened>();
const byGpu = new Map<GPU, Promise<Opened>>();

function open(device: GPUDevice): Opened {
  const { limits, adapterInfo } = device;
  const queue = new Queue(device);
  const name = addDevice(keep(queue), adapterInfo?.description || "WebGPU", {
    threads: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    shared_bytes: limits.maxComputeWorkgroupStorageSize,
    bindings: limits.maxStorageBuffersPerShaderStage,
    binding_bytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    binding_alignment: limits.minStorageBufferOffsetAlignment,
  });
  byDevice.set(device, { name, queue });
  return { name, queue };
}

/** An adapter gives one device, so each request starts from a new adapter. */
async function request(gpu: GPU): Promise<Opened> {
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new DeviceError("webgpu: WebGPU is there, but it has no adapter to offer");
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
  const device = await adapter.requestDevice({ requiredLimits }).catch((cause: Error) => {
    throw new DeviceError(`webgpu: the adapter gave no device: ${cause.message}`, { cause });
  });
  return open(device);
}

/**
 * The name of a WebGPU device, for `to` and `set_context`. It is the same on every call, until the
 * device is lost. If there is none, a DeviceError says why.
 */
export async function webgpu(options: WebGpuOptions = {}): Promise<string> {
  const { device, gpu = globalThis.navigator?.gpu } = options;
  if (device) {
    // The wait lets a new queue hear of an earlier loss.
    const { name, queue } = await (byDevice.get(device) ?? open(device));
    if (queue.isLost) throw new DeviceError("webgpu: that device has been lost");
    return name;
  }
  if (!gpu) {
    throw new DeviceError(
      "webgpu: there is no navigator.gpu; a browser offers it on HTTPS and localhost, and under " +
        "Node pass { gpu } from the package `webgpu`",
    );
  }
  const again = () => request(gpu);
  const usable = byGpu.get(gpu)?.then((last) => (last.queue.isLost ? again() : last), again);
  const opened = usable ?? again();
  byGpu.set(gpu, opened);
  return (await opened).name;
}
