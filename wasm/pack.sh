#!/usr/bin/env bash
# Makes the npm package from the sources beside this script.
#
# Usage: pack.sh OUTPUT MODULE NODE TOOLS COMMENTS NOTICE...
#
# TOOLS is the package.json beside the node_modules that holds TypeScript and fflate.
set -euo pipefail

output=$(realpath -m "$1")
module=$(realpath "$2")
PATH=$(dirname "$(realpath "$3")"):$PATH
tools=$(dirname "$(realpath "$4")")/node_modules
comments=$(realpath "$5")
notices=$(cat "${@:6}")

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
"$tools/.bin/tsc" src/fflate.js --allowJs --removeComments --noCheck --target es2022 --outDir dist
archive=$(npm pack --silent --cache=.npm)
mv "$archive" "$output"
