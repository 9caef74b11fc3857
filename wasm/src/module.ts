// Loads the WebAssembly module, and carries messages to and from it. bridge/host.h is the other end.

import { deflate, inflate } from "./deflate.ts";
import { errorClasses } from "./errors.ts";
import { makeStruct } from "./struct.ts";
import { importsFor } from "./webgpu/imports.ts";

/** Values for C++: numbers, and what they refer to by position. */
export interface Message {
  readonly words: number[];
  readonly attachments: (Uint8Array | Callback)[];
}

export type Callback = (args: unknown[]) => Message;

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  call(address: number): number;
  release(handle: number): void;
}

const Outcome = { returned: 0, threw: 1, callbackThrew: 2 };
const SUCCESS = 0;
const NOT_SUPPORTED = 52;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const stack: unknown[] = [];
const callbacks = new Map<number, Callback>();
let callbackCount = 0;
let message: Message = { words: [], attachments: [] };
let position = 0;
let delivered: Uint8Array<ArrayBuffer> | undefined;
let thrown: unknown;
let makeArray: (handle: number) => unknown;
let enterScope: () => () => void;
const scopeExits: (() => void)[] = [];

/** A view of the heap, valid until it next grows. Addresses past 2 GiB arrive negative. */
function heap(address: number, size?: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(wasm.memory.buffer, address >>> 0, size);
}

function post(next: Message): void {
  message = next;
  position = 0;
}

function pushRecord(): void {
  const [items, names] = stack.splice(-2) as [unknown[], string[]];
  stack.push(makeStruct(Object.fromEntries(names.map((name, i) => [name, items[i]]))));
}

function callBack(id: number): boolean {
  try {
    post((callbacks.get(id) as Callback)(stack.pop() as unknown[]));
    return true;
  } catch (error) {
    thrown = error;
    return false;
  }
}

/** WASI's clock, in nanoseconds, by which a profile times kernels. */
function readClock(_id: number, _precision: bigint, address: number): number {
  const now = BigInt(Math.round(performance.now() * 1e6));
  new DataView(wasm.memory.buffer).setBigUint64(address >>> 0, now, true);
  return SUCCESS;
}

const freeEntries: number[] = [];

/** Compiles a generated kernel, and gives its place in the table, or zero if the host refuses. */
function loadModule(address: number, size: number): number {
  const table = wasm.__indirect_function_table;
  try {
    const module = new WebAssembly.Module(heap(address, size));
    const { exports } = new WebAssembly.Instance(module, { env: { memory: wasm.memory, table } });
    const entry = freeEntries.pop() ?? table.grow(1);
    table.set(entry, exports.run);
    return entry;
  } catch {
    return 0;
  }
}

function unloadModule(entry: number): void {
  wasm.__indirect_function_table.set(entry, null);
  freeEntries.push(entry);
}

const imports = {
  weft: {
    next: () => message.words[position++],
    fill(attachment: number, address: number) {
      heap(address).set(message.attachments[attachment] as Uint8Array);
    },
    keep(attachment: number) {
      callbackCount = (callbackCount + 1) | 0;
      callbacks.set(callbackCount, message.attachments[attachment] as Callback);
      return callbackCount;
    },
    forget: (id: number) => callbacks.delete(id),
    push_none: () => stack.push(undefined),
    push_bool: (value: number) => stack.push(value !== 0),
    push_number: (value: number) => stack.push(value),
    push_text: (address: number, size: number) => stack.push(decoder.decode(heap(address, size))),
    push_array: (handle: number) => stack.push(makeArray(handle >>> 0)),
    push_list: (count: number) => stack.push(stack.splice(stack.length - count)),
    push_record: pushRecord,
    deliver(address: number, size: number) {
      delivered = heap(address, size).slice();
    },
    call_back: callBack,
    enter_scope: () => scopeExits.push(enterScope()),
    leave_scope: () => scopeExits.pop()?.(),
    load_module: loadModule,
    unload_module: unloadModule,
    deflate: (input: number, size: number, room: number) => deflate(heap(input, size), heap(room)),
    inflate: (input: number, size: number, output: number, capacity: number) =>
      inflate(heap(input, size), heap(output, capacity)),
  },
  webgpu: importsFor(heap),
  wasi_snapshot_preview1: { clock_time_get: readClock },
};

function cannotLoad(url: URL, status: number): Error {
  return new errorClasses.IoError(`cannot load ${url}: HTTP ${status}`);
}

async function download(url: URL): Promise<BufferSource> {
  if (url.protocol === "file:") {
    // Named by a variable, so that bundlers for the browser leave it alone.
    const name = "node:fs/promises";
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw cannotLoad(url, response.status);
  return response.arrayBuffer();
}

function linked(module: WebAssembly.Module): WebAssembly.Imports {
  // The C library also asks for files and an environment, and there are none.
  const all: WebAssembly.Imports = { ...imports };
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    all[group] ??= {};
    all[group][name] ??= () => NOT_SUPPORTED;
  }
  return all;
}

async function instantiate(url: URL): Promise<WebAssembly.Instance> {
  const module = await WebAssembly.compile(await download(url));
  return WebAssembly.instantiate(module, linked(module));
}

function instantiateNow(url: URL): WebAssembly.Instance {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw cannotLoad(url, request.status);
  const module = new WebAssembly.Module(request.response);
  return new WebAssembly.Instance(module, linked(module));
}

// A browser hands a worker its messages as soon as a module awaits, before the importer can listen.
// So a worker, which is allowed to block, loads without waiting.
const isWebWorker = "WorkerGlobalScope" in globalThis && "XMLHttpRequest" in globalThis;
const source = new URL("weft.wasm", import.meta.url);
const instance = isWebWorker ? instantiateNow(source) : await instantiate(source);
const wasm = instance.exports as unknown as Exports;
wasm._initialize();

export const { release } = wasm;

/** Says what to make of the handle of each array that C++ sends. */
export function receiveArraysWith(make: (handle: number) => unknown): void {
  makeArray = make;
}

/** Says how C++ enters a scope. `enter` returns what leaves it. */
export function enterScopesWith(enter: () => () => void): void {
  enterScope = enter;
}

/** Calls the registry's function at `address`. */
export function call(address: number, args: Message): unknown {
  const height = stack.length;
  post(args);
  const outcome = wasm.call(address);
  if (outcome === Outcome.returned) return stack.pop();
  const left = stack.splice(height);
  if (outcome === Outcome.callbackThrew) throw thrown;
  const [name, text] = left.slice(-2) as [keyof typeof errorClasses, string];
  throw new errorClasses[name](text.replace(/^js\./, ""));
}

/** The bytes that the last call gave beside its result. */
export function takeDelivery(): Uint8Array<ArrayBuffer> {
  const bytes = delivered as Uint8Array<ArrayBuffer>;
  delivered = undefined;
  return bytes;
}
