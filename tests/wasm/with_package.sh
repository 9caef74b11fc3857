#!/usr/bin/env bash
# Runs a script of this folder under Node, in a project that has the package. One whose name ends in
# _test.js reports its cases to Bazel. The working directory stays the root of the runfiles.
#
# Usage: with_package.sh SCRIPT [ARGUMENT...]
set -euo pipefail

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
mkdir -p "$project/node_modules/weft"
tar -xzf wasm/weft.tgz -C "$project/node_modules/weft" --strip-components=1
cp -L tests/wasm/*.js "$project"
if [[ -e ../weft_npm_webgpu ]]; then
  ln -s "$(dirname "$(realpath ../weft_npm_webgpu/package.json)")/node_modules/webgpu" \
    "$project/node_modules"
  # Dawn validates what weft asks of it. Vulkan's validation would judge Dawn.
  unset VK_INSTANCE_LAYERS
fi
echo '{"type": "module"}' >"$project/package.json"

options=(--expose-gc)
if [[ $1 == *_test.js ]]; then
  options+=(--test-reporter=spec --test-reporter-destination=stdout)
  options+=(--test-reporter=junit --test-reporter-destination="${XML_OUTPUT_FILE:-$project/test.xml}")
fi
PATH=$(dirname "$(realpath ../weft_node/node)"):$PATH
node "${options[@]}" "$project/$1" "${@:2}"
