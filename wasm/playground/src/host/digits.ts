/// <reference types="node" />

// Converts the digits from gzipped CSV, with 64 pixels and a label in each row, to npz.
//
// Usage: node digits.ts INPUT OUTPUT

import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import * as np from "../vendor/weft/index.js";

const [input, output] = process.argv.slice(2) as [string, string];
const cells = gunzipSync(readFileSync(input)).toString().trim().split(/[,\n]/);
const table = np.array(Uint8Array.from(cells, Number), { shape: [-1, 65] });

const images = table.get(np.slice(), np.slice(64)).reshape([-1, 8, 8]);
const labels = table.get(np.slice(), 64).astype(np.int32);
writeFileSync(output, np.savez_compressed({ images, labels }));
