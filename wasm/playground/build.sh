#!/usr/bin/env bash
# Makes the playground's static site, as an archive, from the sources beside this script.
#
# Usage: build.sh OUTPUT PACKAGE DIGITS NODE TOOLS LIBRARIES
#
# TOOLS and LIBRARIES are the package.json files beside the node_modules that hold TypeScript, and
# Viz.js and the fonts.
set -euo pipefail

output=$(realpath -m "$1")
package=$(realpath "$2")
digits=$(realpath "$3")
PATH=$(dirname "$(realpath "$4")"):$PATH
tools=$(dirname "$(realpath "$5")")/node_modules
libraries=$(dirname "$(realpath "$6")")/node_modules

here=$(dirname "$0")
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
mkdir "$stage/playground"
cp -L "$here"/../{package,tsconfig}.json "$stage"
cp -rL "$here"/{examples,src,static,tsconfig.json} "$stage/playground"
cd "$stage/playground"

mkdir -p src/vendor/weft
tar -xzf "$package" -C src/vendor/weft --strip-components=2 package/dist
cp "$libraries/@viz-js/viz/dist/viz.js" src/vendor
cp "$libraries/@viz-js/viz/types/index.d.ts" src/vendor/viz.d.ts
for font in inter jetbrains-mono; do
  cp "$libraries/@fontsource-variable/$font/files/$font-latin-wght-normal.woff2" src/vendor/$font.woff2
  cp "$libraries/@fontsource-variable/$font/LICENSE" src/vendor/$font.LICENSE
done

"$tools/.bin/tsc" --typeRoots "$tools/@types"
node src/host/digits.ts "$digits" site/digits.npz
cp -r examples src/vendor static/* site

# The same sources give the same bytes.
tar -czf "$output" -C site --exclude={./host,biome.json,'*.d.ts'} \
  --sort=name --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX .
