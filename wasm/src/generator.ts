import type { Int } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";

const makeGenerator = row<number>("Generator");
const spawn = row<number[]>("spawn");

/** A stream of random numbers, the same as C++ draws from that seed. */
export class Generator extends Owned {
  constructor(seed: Int);
  /** @internal */
  constructor(claim: Claim);
  constructor(source: Int | Claim) {
    super(source instanceof Claim ? source : new Claim(makeGenerator(source)));
  }

  /** New generators, which are independent of this one and of each other. */
  spawn(n_children: Int): Generator[] {
    return spawn(this.handle, n_children).map((handle) => new Generator(new Claim(handle)));
  }
}

/** Restarts the generator behind `rand`, `randn` and `randint`, which begins with a seed of 0. */
export const seed: (seed: Int) => void = row("seed");
