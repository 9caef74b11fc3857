// WebGPU for Node, as a browser has it in `navigator.gpu`.

import { create } from "webgpu";

export const gpu = create([]);
