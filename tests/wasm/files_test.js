import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as np from "weft";
import { assertHolds, assertThrows } from "./support.js";

const u8 = (value) => np.array(value, np.uint8);
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

test("savez and digest give the hashes of NumPy's files", async () => {
  const zero = u8(0);
  const mixed = {
    B: [true, false],
    a: [
      [0, 1, 2],
      [3, 4, 5],
    ],
    "a-b": np.array([1, 2], np.float64).view("complex128"),
  };
  const golden = {
    "34158ab2ce0ede5cca377b294e725ba5f36ff0e5a3d947d7ea9251b4b0ca7728": [{ x: np.arange(3) }],
    "8739c76e681f900923b900c9df0ef75cf421d39cabb54650c4b9ad19b6a76d85": [],
    "2ffe518c7c26bdce3c73186d7de5a02450ec7600f6e79f9f153de8c7247c0997": [
      { s: np.array(1.5, np.float64) },
    ],
    f02373500730afcd50cbd85ae52a0e15408ff50281b43f9c971a2955ff6e6f34: [{ e: np.zeros([0, 3]) }],
    "647bde5bb929ad83b1af003a645ea12e9d745a9266e94b88810df6f570f48f24": [
      { é: u8([2]), z: u8([1]) },
    ],
    "07dca220abf9347f50915318a4eb3812462627e4ee7bf2ff48eec13665b13e2c": numbered(11, (i) =>
      np.array([i], np.int64),
    ),
    "0d29207d60d9e1496ffdd6a87fdd9ea50bc91f55dde12b0c830c41aa65a93a22": [mixed],
    "85350f88d16039c8ef20ba0446b3d1d917c37ce05f791433e11b6c701e2cd3ee": [
      new Map(numbered(65536, (i) => [`k${String(i).padStart(5, "0")}`, zero])),
    ],
  };
  for (const [hash, members] of Object.entries(golden)) {
    assert.equal(
      createHash("sha256")
        .update(np.savez(...members))
        .digest("hex"),
      hash,
    );
    assert.equal(await np.digest(...members), hash);
  }
});

test("load takes an ArrayBuffer or any view of one", () => {
  const file = np.save(np.eye(2, { dtype: np.int16 }));
  const shifted = new Uint8Array([9, ...file]);
  for (const bytes of [file, file.buffer, new DataView(shifted.buffer, 1)]) {
    assertHolds(
      np.load(bytes),
      [
        [1, 0],
        [0, 1],
      ],
      "int16",
    );
  }
  assertThrows(() => np.load(file.subarray(0, -2)), np.IoError, /8 bytes.*6/);
  assertThrows(() => np.load("a.npy"), np.DTypeError, /bytes/);
});

test("keys are only keys", () => {
  const keys = ["../x", "__proto__", "callback", "keys", "\ufeffmark"];
  const arrays = Object.fromEntries(keys.map((key, i) => [key, u8(i)]));
  const file = np.load_npz(np.savez(np.tree_map((x) => x, arrays)));
  assert.deepEqual(
    [...file].map(([key, x]) => [key, x.item()]),
    keys.map((key, i) => [key, i]),
  );
  assert.ok(file.has("keys") && !file.has("toString"));
  assertThrows(() => file.get("toString"), np.IoError);
});

test("an error shows control and direction characters in a key as escapes", () => {
  const named = { "a\u001b\u009b\u202e": u8(0) };
  const escaped = /"a\\u001b\\u009b\\u202e"/;
  assertThrows(() => np.unflatten_tree({}, named), np.ValueError, escaped);
  assertThrows(() => np.unflatten_tree(named, {}), np.ValueError, escaped);
  assertThrows(() => np.vmap(np.abs, named), np.ValueError, escaped);
});

/** Where the data of the first member starts. */
const dataOffset = (file) => 30 + file.readUInt16LE(26) + file.readUInt16LE(28);

test("a compressed member is DEFLATE as zlib knows it, whether or not it shrinks", () => {
  for (const x of [np.arange(200_000), np.randint(0, 256, [300_000], np.uint8), np.zeros(0)]) {
    const file = Buffer.from(np.savez_compressed({ x }));
    assert.deepEqual(new Uint8Array(inflateRawSync(file.subarray(dataOffset(file)))), np.save(x));
    assert.deepEqual(np.save(np.load_npz(file).get("x")), np.save(x));
  }
});

test("a member that is corrupt, too long or too short says which", () => {
  const file = Buffer.from(np.savez_compressed({ x: np.rand([500]) }));
  const npy = np.save(np.zeros(500));
  for (const [data, message] of [
    [Buffer.of(7), /corrupt/],
    [deflateRawSync(npy), /CRC/],
    [deflateRawSync(Buffer.concat([npy, npy])), /more than/],
    [deflateRawSync(npy.subarray(0, -1)), /less than/],
  ]) {
    const damaged = Buffer.from(file);
    damaged.set(data, dataOffset(file));
    assertThrows(() => np.load_npz(damaged).get("x"), np.IoError, message);
  }
  assertThrows(() => np.load_npz(file, { max_bytes: 100 }).get("x"), np.IoError, /max_bytes/);
});

test("a size in a header is never cut to 32 bits", () => {
  const text = Buffer.from(np.save(u8([1]))).toString("latin1");
  const file = Buffer.from(text.replace(`(1,), }${" ".repeat(9)}`, "(4294967297,), }"), "latin1");
  assertThrows(() => np.load(file), np.IoError, /4294967297/);
});
