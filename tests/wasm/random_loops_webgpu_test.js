import assert from "node:assert/strict";
import { after } from "node:test";
import * as np from "weft";
import { gpu } from "./dawn.js";
import { testRandomLoops } from "./random_loops.js";

const device = await (await gpu.requestAdapter()).requestDevice();
const unhandled = [];
device.onuncapturederror = (event) => unhandled.push(event.error.message);
np.set_context({ device: await np.webgpu({ device }) });

after(() => {
  device.destroy();
  assert.deepEqual(unhandled, []);
});

testRandomLoops({ short: 8, full: 100 });
