// Seeing what runs. `explain` is beside `jit`.

import type { ArrayLike } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";

const makeProfile = row<number>("Profile");
const stop = row("profile.stop");
const tables = row<string>("profile.tables");
const trace = row<string>("profile.trace");
const print = row("debug_print");

/**
 * Records the kernels that run, on any device, until `stop` or `dispose`. Work that is still
 * pending has run none, so call `np.eval` first. A program runs more slowly meanwhile.
 *
 * WebGPU cannot be waited for, so its kernels have calls and bytes but no time.
 */
export class Profile extends Owned {
  constructor() {
    super(new Claim(makeProfile()));
  }

  /** Ends the recording, which can be read until `dispose`. */
  stop(): void {
    stop(this.handle);
  }

  /**
   * Tables of time, calls and bytes so far, the slowest first: by kernel, and by the function that
   * was called. A kernel that fuses several functions counts equally for each.
   */
  override toString(): string {
    return tables(this.handle);
  }

  /** The first million kernels as JSON in Chrome's trace format, which Perfetto shows. */
  trace(): string {
    return trace(this.handle);
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.disposed ? "Profile (disposed)" : this.toString();
  }
}

/**
 * Gives `label` and the summary of `x` to `console.log` each time that the code runs: also inside
 * `jit`, where `x` has no value yet, and for each slice under `vmap`. It changes no result and no
 * gradient. An array on WebGPU is a DeviceError.
 */
export function debug_print(label: string, x: ArrayLike): void {
  print(label, x, log);
}

// What a replaced `console.log` returns must not go back to C++.
function log(line: string): void {
  console.log(line);
}
