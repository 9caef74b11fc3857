export {
  type Context,
  eval_ as eval,
  get_context,
  type Stats,
  set_context,
  stats,
  to_strings,
} from "./context.ts";
export * from "./custom.ts";
export * from "./debug.ts";
export * from "./display.ts";
export * from "./dtypes.ts";
export {
  DeviceError,
  DTypeError,
  IndexError,
  IoError,
  MemoryError,
  ShapeError,
  TraceError,
  ValueError,
  WeftError as Error,
} from "./errors.ts";
export * from "./files.ts";
export * as fft from "./generated/fft.ts";
export * as linalg from "./generated/linalg.ts";
export * from "./generated/numpy.ts";
export * as special from "./generated/special.ts";
export * from "./graph.ts";
export * from "./host_function.ts";
export * from "./loops.ts";
export * from "./make.ts";
export type { Slice } from "./message.ts";
export {
  type ArrayLike,
  ellipsis,
  type Index,
  type Int,
  NDArray as Array,
  type Nested,
  newaxis,
  slice,
  type TypedArray,
} from "./ndarray.ts";
export * as nn from "./nn.ts";
export { scope } from "./owned.ts";
export * as random from "./random.ts";
export * from "./transforms.ts";
export { flatten_tree, type Mapped, type Named, tree_map, unflatten_tree } from "./tree.ts";
export * from "./webgpu/device.ts";
export { type Shared, share } from "./webgpu/loan.ts";

export const pi = Math.PI;
export const inf = Number.POSITIVE_INFINITY;
export const nan = Number.NaN;
export const none = null;
