#!/usr/bin/env bash
# Makes the npm package from the sources beside this script.
#
# Usage: pack.sh OUTPUT MODULE NODE TOOLS BUNDLER COMMENTS NOTICE...
#
# TOOLS is the package.json beside the node_modules that holds TypeScript and fflate, and BUNDLER
# the one beside Rolldown.
set -euo pipefail

output=$(realpath -m "$1")
module=$(realpath "$2")
PATH=$(dirname "$(realpath "$3")"):$PATH
tools=$(dirname "$(realpath "$4")")/node_modules
rolldown=$(dirname "$(realpath "$5")")/node_modules/.bin/rolldown
comments=$(realpath "$6")
notices=$(cat "${@:7}")

stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
cp -rL "$(dirname "$0")"/{README.md,package.json,src,tsconfig.json} "$stage"
cd "$stage"

# fflate goes in as a file, since a page without a bundler cannot resolve a package's name.
mkdir dist
for folder in src dist; do
  install -m 644 "$module" $folder/weft.wasm
done
cp "$tools/fflate/esm/browser.js" src/fflate.js
cp "$tools/fflate/LICENSE" dist/fflate.LICENSE
echo "$notices" >dist/NOTICES
cp "$tools/fflate/esm/browser.d.ts" src/fflate.d.ts

node src/generate.ts "$comments"
"$tools/.bin/tsc" --typeRoots "$tools/@types" --emitDeclarationOnly
# Comments stay in the declarations, which editors show. A page need not download them.
"$tools/.bin/tsc" --typeRoots "$tools/@types" --declaration false --removeComments --noCheck
rm tsconfig.json
# src/deflate.ts uses a quarter of fflate.
echo 'export { deflateSync, Inflate } from "./src/fflate.js";' >used.js
"$rolldown" used.js --minify --file dist/fflate.js >/dev/null
# Spaces and local names are a sixth of the scripts' download.
ln -s "$(dirname "$rolldown")/.." node_modules
node --input-type=module --eval '
  import fs from "node:fs";
  import { minifySync } from "rolldown/utils";
  const options = { module: true, compress: false, mangle: { keepNames: true } };
  for (const path of fs.globSync("dist/**/*.js"))
    fs.writeFileSync(path, minifySync(path, fs.readFileSync(path, "utf8"), options).code);
'
rm node_modules
archive=$(npm pack --silent --cache=.npm)
mv "$archive" "$output"
