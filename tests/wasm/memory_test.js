import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import * as np from "weft";
import { assertHolds, assertThrows } from "./support.js";

const MiB = 1 << 20;
const live = () => np.stats().live_bytes;

function stored(bytes) {
  const array = np.scope(() => np.copy(np.ones(bytes, np.uint8)));
  np.eval(array);
  return array;
}

test("scope frees what it made, except what it returns, also when it throws", () => {
  const before = live();
  const kept = np.scope(() => {
    const inner = np.scope(() => ({ parts: [np.arange(4).add(1), np.arange(9)] }));
    return new Map([["x", inner.parts[0]]]);
  });
  assertHolds(kept.get("x"), [1, 2, 3, 4]);
  assert.equal(live() - before, 16);
  assertThrows(() => np.scope(() => np.arange(9).reshape([2])), np.ShapeError);
  assert.equal(live() - before, 16);
  assertThrows(() => np.scope(async () => 0), TypeError, /async/);
  assertThrows(() => np.scope(() => Promise.resolve()), TypeError, /async/);
});

test("using and dispose free at once, and a later use is an error", () => {
  const before = live();
  let outside;
  {
    using x = np.arange(4);
    outside = x;
    assert.equal(live() - before, 16);
  }
  assert.equal(live(), before);
  outside.dispose();
  for (const use of [() => outside.add(1), () => outside.set(0, 1), () => outside.tolist()]) {
    assertThrows(use, np.ValueError, /freed/);
  }
  assertHolds(np.arange(2), [0, 1]);
});

test("new makes no array, archive or node, so no number is taken for an address", () => {
  for (const Class of [np.Array, np.Npz, np.GraphNode]) {
    for (const given of [undefined, 3, [1, 2], { handle: 3 }]) {
      assertThrows(() => new Class(given), TypeError, /np\.array/);
    }
  }
});

test("what was read before the heap grew is still whole, and so is the array", async () => {
  const a = np.arange(4, { dtype: np.float32 });
  const earlier = await a.data();
  using _large = stored(256 * MiB);
  assertHolds(a, [0, 1, 2, 3], "float32");
  assertHolds(a.get(np.slice(1, 3)), [1, 2]);
  assert.deepEqual(earlier, Float32Array.of(0, 1, 2, 3));
});

test("a million operations that free nothing hold bounded memory", async () => {
  const before = live();
  let x = np.zeros(16);
  let most = 0;
  for (let i = 1; i <= 1_000_000; i++) {
    x = x.add(1);
    if (i % 1000 > 0) continue;
    await yieldToLoop();
    most = Math.max(most, live() - before);
  }
  assert.equal(x.item(0), 1_000_000);
  // Keeping every result would take 64 bytes a million times.
  assert.ok(most < 32e6, `${most} bytes were live`);
});

test("a count past 32 bits is refused, never cut short", () => {
  for (const size of [2 ** 31, 2 ** 32 + 16]) {
    assertThrows(() => stored(size), np.MemoryError, new RegExp(`${size} bytes`));
    assertThrows(() => np.zeros(size, np.uint8).set(0, 1), np.MemoryError);
    assertThrows(() => np.save(np.broadcast_to(true, size)), np.MemoryError, /^save: .* bytes/);
  }
});

test("a full heap is a MemoryError, and arrays past 2 GiB work", async () => {
  const held = [];
  using pending = np.scope(() => np.ones(512 * MiB, np.uint8).add(2n));
  try {
    const fill = () => {
      for (;;) held.push(stored(256 * MiB));
    };
    assertThrows(fill, np.MemoryError, new RegExp(`${256 * MiB} bytes.*CPU`));
    assert.equal(np.stats().pooled_bytes, 0);
    assertThrows(() => np.eval(pending), np.MemoryError);
    assert.ok(live() > 3 * 1024 * MiB);
    const last = held.at(-1).set(-1, 7);
    assert.deepEqual(await last.get(np.slice(-2, null)).data(), Uint8Array.of(1, 7));
  } finally {
    for (const array of held) array.dispose();
  }
  np.eval(pending);
  assert.equal(pending.item(-1), 3);
  using again = stored(256 * MiB);
  assert.equal(again.item(-1), 1);
});
