// A result struct, such as that of `svd`, is a plain object that can also be unpacked as a list.

function members(this: object): Iterator<unknown> {
  return Object.values(this).values();
}

export function makeStruct(object: object): object {
  return Object.defineProperty(object, Symbol.iterator, { value: members });
}

export function isStruct(object: object): boolean {
  return (object as Partial<Iterable<unknown>>)[Symbol.iterator] === members;
}

/** What unpacking a struct gives. */
export type ItemOf<Struct> = Struct extends Iterable<infer Item> ? Item : never;

/** `Key`, unless it is a struct's iterator: a plain object may be passed in place of a struct. */
export type Member<Key> = Exclude<Key, typeof Symbol.iterator>;
