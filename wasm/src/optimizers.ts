import { onHost } from "./context.ts";
import type { NDArray } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";
import { flatten_tree, type Named, toObject, unflatten_tree } from "./tree.ts";

type Entries = [string, NDArray][];

const makeSgd = row<number>("Sgd");
const makeAdam = row<number>("Adam");
const makeAdamW = row<number>("AdamW");
const update = row<Entries>("optimizer.update");
const learningRate = row<number>("optimizer.learning_rate");
const setLearningRate = row("optimizer.set_learning_rate");
const state = row<Entries>("optimizer.state");
const loadState = row("optimizer.load_state");

/** Serves one tree of parameters. Its state is a hidden input and output of a `jit` function. */
export class Optimizer extends Owned {
  /** Known here too, because the state may be on a device that cannot be waited for. */
  #rate: number | undefined = learningRate(this.handle);

  /** The parameters after one step against their gradients, which are a tree of the same form. */
  update<Tree>(parameters: Tree, gradients: Tree): Tree {
    const moved = update(this.handle, flatten_tree(parameters), flatten_tree(gradients));
    return unflatten_tree(parameters, moved) as Tree;
  }

  learning_rate(): number {
    return this.#rate ?? learningRate(this.handle);
  }

  /** A new rate takes effect at the next update, and plans nothing. */
  set_learning_rate(learning_rate: number): void {
    setLearningRate(this.handle, learning_rate);
    this.#rate = learning_rate;
  }

  /** All that decides the updates to come, besides the options. `savez` takes the result. */
  state(): Record<string, NDArray> {
    return Object.fromEntries(state(this.handle));
  }

  /** Resumes from what `state` returned. If that fails, nothing has changed. */
  load_state(named: Named): void {
    const loaded = onHost(() => toObject(named));
    loadState(this.handle, loaded);
    const rate = loaded.learning_rate;
    this.#rate = rate?.device === "CPU" ? rate.item() : undefined;
  }
}

export interface SgdOptions {
  learning_rate?: number;
  momentum?: number;
  dampening?: number;
  weight_decay?: number;
  nesterov?: boolean;
}

export interface AdamOptions {
  learning_rate?: number;
  betas?: readonly [number, number];
  eps?: number;
  weight_decay?: number;
}

/** Gradient descent, with momentum if asked. */
export class Sgd extends Optimizer {
  constructor(options: SgdOptions = {}) {
    super(new Claim(makeSgd(options)));
  }
}

export class Adam extends Optimizer {
  constructor(options: AdamOptions = {}) {
    super(new Claim(makeAdam(options)));
  }
}

/** Adam with a weight decay that bypasses the moments. */
export class AdamW extends Optimizer {
  constructor(options: AdamOptions = {}) {
    super(new Claim(makeAdamW(options)));
  }
}
