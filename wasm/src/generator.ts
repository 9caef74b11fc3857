import type { Int } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";

const makeGenerator = row<number>("Generator");

/** A stream of random numbers, the same as C++ draws from that seed. */
export class Generator extends Owned {
  constructor(seed: Int) {
    super(new Claim(makeGenerator(seed)));
  }
}

/** Restarts the generator behind `rand`, `randn` and `randint`, which begins with a seed of 0. */
export const seed: (seed: Int) => void = row("seed");
