#!/usr/bin/env bash
# Serves the playground's archive until it is interrupted. Runs in the root of its runfiles.
#
# Usage: serve.sh [--port=8000]
set -euo pipefail

site=$(mktemp -d)
trap 'rm -r "$site"' EXIT
tar -xzf wasm/playground/site.tgz -C "$site"
../weft_node/node wasm/playground/src/host/serve.ts "$site" "$@"
