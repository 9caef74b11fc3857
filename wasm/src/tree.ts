// A tree is an array or a number, or a list or plain object of trees. Strings, booleans, BigInts
// and null may stand in it too, and are left as they are.

import { quoted, ValueError } from "./errors.ts";
import { Float, isPlainObject, isTypedArray, MAX_DEPTH } from "./message.ts";
import { type ArrayLike, NDArray, type TypedArray } from "./ndarray.ts";
import { noteRead } from "./observers.ts";
import { type ItemOf, isStruct, makeStruct } from "./struct.ts";

export type Leaf = NDArray | TypedArray | number;

/** `Tree` with a `To` for each leaf. */
export type Mapped<Tree, To = NDArray> = unknown extends Tree
  ? Tree
  : ArrayLike extends Tree
    ? To
    : MappedPart<Tree, To>;

type MappedPart<Tree, To> = Tree extends Leaf
  ? To
  : Tree extends object
    ? {
        -readonly [Key in keyof Tree]: Key extends typeof Symbol.iterator
          ? () => Iterator<Mapped<ItemOf<Tree>, To>>
          : Mapped<Tree[Key], To>;
      }
    : Tree;

export function isLeaf(value: unknown): value is Leaf {
  return value instanceof NDArray || typeof value === "number" || isTypedArray(value);
}

/**
 * Replaces all but the lists and plain objects. Visits keys in sorted order, so that the order in
 * which an object was written does not matter.
 */
export function mapParts(
  tree: unknown,
  replace: (part: unknown, path: string[]) => unknown,
  path: string[] = [],
): unknown {
  if (!Array.isArray(tree) && !isPlainObject(tree)) {
    if (isTypedArray(tree)) noteRead(tree);
    return replace(tree, path);
  }
  noteRead(tree);
  if (path.length > MAX_DEPTH) throw new ValueError(`trees nest at most ${MAX_DEPTH} deep`);
  const part = (key: string, value: unknown) => mapParts(value, replace, [...path, key]);
  if (Array.isArray(tree)) return tree.map((value, i) => part(String(i), value));
  const copy = { ...tree };
  for (const key of Object.keys(tree).sort()) copy[key] = part(key, tree[key]);
  return isStruct(tree) ? makeStruct(copy) : copy;
}

export function mapLeaves(
  tree: unknown,
  replace: (leaf: Leaf, path: string[]) => unknown,
): unknown {
  return mapParts(tree, (part, path) => (isLeaf(part) ? replace(part, path) : part));
}

/** A tree with 0 for each leaf, which keeps no array alive. */
export function formOf(tree: unknown): unknown {
  return mapLeaves(tree, () => 0);
}

export function leavesOf(tree: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  mapLeaves(tree, (leaf) => leaves.push(leaf));
  return leaves;
}

/** The leaves for C++, to which each number is a float. */
export function floatLeavesOf(tree: unknown): unknown[] {
  return leavesOf(tree).map((leaf) => (typeof leaf === "number" ? new Float(leaf) : leaf));
}

export function withLeaves(like: unknown, leaves: readonly unknown[]): unknown {
  let next = 0;
  return mapLeaves(like, () => leaves[next++]);
}

function namedLeaves(caller: string, tree: unknown): Map<string, Leaf> {
  const named = new Map<string, Leaf>();
  mapLeaves(tree, (leaf, path) => {
    const name = path.join(".");
    if (named.has(name)) throw new ValueError(`${caller}: two leaves are named ${quoted(name)}`);
    named.set(name, leaf);
  });
  return named;
}

/** The leaves of `other` in the order of those of `like`, whose names they must have. */
export function matchLeaves(caller: string, like: unknown, other: unknown): Leaf[] {
  const named = namedLeaves(caller, other);
  const leaves = [...namedLeaves(caller, like).keys()].map((name) => {
    const leaf = named.get(name);
    if (leaf === undefined) {
      throw new ValueError(`${caller}: there is no array named ${quoted(name)}`);
    }
    named.delete(name);
    return leaf;
  });
  for (const name of named.keys()) {
    throw new ValueError(`${caller}: ${quoted(name)} is left over`);
  }
  return leaves;
}

/** A tree like `tree` whose leaves are `fn(leaf, ...those in the same place of the others)`. */
export function tree_map<Tree, Result>(
  fn: (...leaves: NDArray[]) => Result,
  tree: Tree,
  ...others: Tree[]
): Mapped<Tree, Result> {
  const columns = [tree, ...others].map((other) => matchLeaves("tree_map", tree, other));
  const results = leavesOf(tree).map((_, i) => fn(...columns.map((all) => all[i] as NDArray)));
  return withLeaves(tree, results) as Mapped<Tree, Result>;
}

/** The leaves by name: keys and positions, joined by dots. `savez` takes the result. */
export function flatten_tree(tree: unknown): Record<string, NDArray> {
  return Object.fromEntries(namedLeaves("flatten_tree", tree)) as Record<string, NDArray>;
}

/** Arrays by name: an object, or pairs such as a Map or an open archive holds. */
export type Named = Record<string, NDArray> | Iterable<readonly [string, NDArray]>;

export function toObject(named: Named): Record<string, NDArray> {
  return isPlainObject(named) ? (named as Record<string, NDArray>) : Object.fromEntries(named);
}

/** The inverse of `flatten_tree`. A name that is missing or left over is a ValueError. */
export function unflatten_tree<Tree>(like: Tree, named: Named): Mapped<Tree> {
  return withLeaves(like, matchLeaves("unflatten_tree", like, toObject(named))) as Mapped<Tree>;
}
