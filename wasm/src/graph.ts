import type { ArrayLike, NDArray } from "./ndarray.ts";
import { Claim, Owned } from "./owned.ts";
import { row } from "./registry.ts";

const KINDS = ["variable", "constant", "operation"] as const;

type Facts = [kind: 0 | 1 | 2, op: string, name: string, order: number, [string, string][]];

const nodeOf = row<number>("node");
const nodesOf = row<number[]>("nodes");
const facts = row<Facts>("node.facts");
const operands = row<number[]>("node.operands");
const value = row<NDArray>("node.value");
const equals = row<boolean>("node.equals");

/** A variable, a constant, or a result of a function of those. It keeps its ancestors alive. */
export class GraphNode extends Owned {
  kind(): (typeof KINDS)[number] {
    return KINDS[facts(this.handle)[0]];
  }

  /** The function that was called, such as "mean". */
  op(): string {
    return facts(this.handle)[1];
  }

  /** Unless one was given, the op and a counter: `add_0`. */
  name(): string {
    return facts(this.handle)[2];
  }

  /** Grows with creation. */
  order(): number {
    return facts(this.handle)[3];
  }

  /** The arguments that are not arrays, as text. */
  attributes(): Record<string, string> {
    return Object.fromEntries(facts(this.handle)[4]);
  }

  /** The array arguments, in order. */
  operands(): GraphNode[] {
    return operands(this.handle).map(nodeAt);
  }

  value(): NDArray {
    return value(this.handle);
  }

  /** Whether the two are one node. */
  equals(other: GraphNode): boolean {
    return other instanceof GraphNode && equals(this.handle, other.handle);
  }
}

function nodeAt(handle: number): GraphNode {
  return new GraphNode(new Claim(handle));
}

export function node(a: ArrayLike): GraphNode {
  return nodeAt(nodeOf(a));
}

/** The node of `a` and each of its ancestors once, newest first. */
export function nodes(a: ArrayLike): GraphNode[] {
  return nodesOf(a).map(nodeAt);
}
