import type { DType } from "./dtypes.ts";
import { DTypeError, ValueError } from "./errors.ts";
import { OwnedArray, Slice } from "./message.ts";
import { receiveArraysWith, takeDelivery } from "./module.ts";
import { Claim, unscoped } from "./owned.ts";
import { bind, row } from "./registry.ts";
import { download } from "./webgpu/loan.ts";

const STORAGE = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type TypedArray =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export type Int = number | bigint;
export type Nested<Item> = Item | Nested<Item>[];

/** Whatever can stand for an array argument. */
export type ArrayLike = NDArray | number | bigint | boolean | TypedArray | readonly ArrayLike[];

/** Python's `...`. */
export const ellipsis = "...";
export const newaxis = null;

/** One entry of an index: an integer, a slice, `newaxis`, `ellipsis`, or integers or bools. */
export type Index = ArrayLike | Slice | typeof newaxis | typeof ellipsis;

/** As in Python, `slice()` is `:` and `slice(3)` is `:3`. */
export function slice(stop?: Int | null): Slice;
export function slice(start: Int | null, stop: Int | null, step?: Int | null): Slice;
export function slice(...bounds: (Int | null | undefined)[]): Slice {
  const [start = null, stop = null, step = null] = bounds.length < 2 ? [null, ...bounds] : bounds;
  return new Slice(start, stop, step);
}

const CPU = "CPU";

type Layout = [dtype: DType, shape: readonly number[], device: string];

const layoutOf = row<Layout>("layout");
const item = row<number | boolean>("item");
const elements = row<keyof typeof STORAGE>("elements");
const astype = row<NDArray>("astype");
const view = row<NDArray>("view");
const field = row<NDArray>("field");
const to = row<NDArray>("to");
const get = row<NDArray>("get");
const set = row("set");
const addAt = row("add_at");
const minAt = row("min_at");
const maxAt = row("max_at");
const heading = row<string>("heading");
const transpose = bind<(a: NDArray) => NDArray>("transpose");
const plain = bind<(a: NDArray) => string>("plain");
const summary = bind<(a: NDArray) => string>("summary");

function entriesOf(indices: readonly Index[] | Index): readonly unknown[] {
  return Array.isArray(indices) ? indices : [indices];
}

function toNumber(value: number | bigint): number {
  if (typeof value === "number" || Number.isSafeInteger(Number(value))) return Number(value);
  throw new ValueError("an integer past 2^53 is not a JavaScript number; data() gives BigInts");
}

/**
 * An n-dimensional array. Every function whose first parameter is an array is also a method.
 *
 * Arrays are values: a slice shares memory, but a write to one never shows in another.
 */
export class NDArray extends OwnedArray {
  #layout: Layout | undefined;

  /** @internal */
  constructor(claim: Claim) {
    super(claim, true);
  }

  #described(): Layout {
    this.#layout ??= layoutOf(this);
    return this.#layout;
  }

  get dtype(): DType {
    return this.#described()[0];
  }

  get shape(): number[] {
    return [...this.#described()[1]];
  }

  get ndim(): number {
    return this.#described()[1].length;
  }

  get size(): number {
    return this.#described()[1].reduce((product, extent) => product * extent, 1);
  }

  /** The name of the device that it is on. */
  get device(): string {
    return this.#described()[2];
  }

  /** The array with its axes reversed. */
  get T(): NDArray {
    return transpose(this);
  }

  astype(dtype: DType): NDArray {
    return astype(this, dtype);
  }

  /** The same bytes as another dtype. If the item size differs, so does the last extent. */
  view(dtype: DType): NDArray {
    return view(this, dtype);
  }

  /** One field of each record. */
  field(name: string): NDArray {
    return field(this, name);
  }

  /** The array on the device of that name. */
  to(device: string): NDArray {
    return to(this, device);
  }

  /** The array on the CPU. From WebGPU, `to("CPU")` is an error, since it would have to wait. */
  async to_cpu(): Promise<NDArray> {
    return this.device === CPU ? unscoped(() => this.to(CPU)) : download(this, "to_cpu");
  }

  /** NumPy's `x[i, j, ...]`. */
  get(...indices: Index[]): NDArray {
    return get(this, indices);
  }

  /** NumPy's `x[i, j, ...] = value`, for a list with an entry for each axis, or for a lone entry. */
  set(indices: readonly Index[] | Index, value: ArrayLike): this {
    set(this.handle, entriesOf(indices), value);
    return this;
  }

  /** NumPy's `add.at(x, (i, j, ...), values)`, with the indices of `set`. Every duplicate counts. */
  add_at(indices: readonly Index[] | Index, values: ArrayLike): this {
    addAt(this.handle, entriesOf(indices), values);
    return this;
  }

  /** NumPy's `minimum.at(x, (i, j, ...), values)`, with the indices of `set`. Every duplicate counts. */
  min_at(indices: readonly Index[] | Index, values: ArrayLike): this {
    minAt(this.handle, entriesOf(indices), values);
    return this;
  }

  /** NumPy's `maximum.at(x, (i, j, ...), values)`, with the indices of `set`. Every duplicate counts. */
  max_at(indices: readonly Index[] | Index, values: ArrayLike): this {
    maxAt(this.handle, entriesOf(indices), values);
    return this;
  }

  /**
   * The only element, the one at a position in C order, or the one at an index for each axis. An
   * integer past 2^53 is a ValueError.
   */
  item<Item extends number | boolean = number>(...indices: Int[]): Item {
    return item(this, indices) as Item;
  }

  /** The elements as nested lists. An integer past 2^53 is a ValueError. */
  tolist(): Nested<number | boolean> {
    const values = this.#copyOut("tolist");
    const convert = this.dtype === "bool" ? Boolean : toNumber;
    const { shape } = this;
    let next = 0;
    const nest = (axis: number): Nested<number | boolean> => {
      const length = shape[axis];
      if (length === undefined) return convert(values[next++] as number | bigint);
      return Array.from({ length }, () => nest(axis + 1));
    };
    return nest(0);
  }

  /** A copy of the elements in C order. Bools come as a Uint8Array, half floats as a Float32Array. */
  async data(): Promise<TypedArray> {
    if (this.device === CPU) return this.#copyOut("data");
    using copy = await download(this, "data");
    return copy.#copyOut("data");
  }

  #copyOut(caller: string): TypedArray {
    const dtype = elements(this, caller);
    return new STORAGE[dtype](takeDelivery().buffer);
  }

  /** The slices along the first axis. */
  *[Symbol.iterator](): Generator<NDArray, void> {
    const [length] = this.shape;
    if (length === undefined) throw new DTypeError("cannot iterate over a 0-d array");
    for (let i = 0; i < length; i++) yield this.get(i);
  }

  /** What NumPy's `print` shows. */
  override toString(): string {
    return plain(this);
  }

  toJSON(): Nested<number | boolean> {
    return this.tolist();
  }

  /** @internal */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toString();
    throw new TypeError("operators do not work on arrays: use x.add(1), x.less(y) or x.item()");
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    if (this.disposed) return "Array (disposed)";
    return this.device === CPU ? summary(this) : heading(this);
  }
}

receiveArraysWith((handle) => new NDArray(new Claim(handle)));
