// Runs each example of the guide and the README. A `// →` comment says what its line prints.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const IMPORT = 'import * as np from "weft";\n';

for (const path of ["docs/javascript.md", "wasm/README.md"]) {
  test(`the examples of ${path} print what they say`, () => {
    const examples = [...readFileSync(path, "utf8").matchAll(/^```js\n(.*?)^```$/gms)];
    assert.ok(examples.length > 0);
    for (const [, code] of examples) {
      const printed = execFileSync(process.execPath, ["--input-type=module"], {
        cwd: import.meta.dirname,
        encoding: "utf8",
        input: code.includes(IMPORT) ? code : IMPORT + code,
      });
      assert.deepEqual(printed.trimEnd().split("\n"), code.match(/(?<=\/\/ → ).*/g));
    }
  });
}
