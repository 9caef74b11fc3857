#!/usr/bin/env bash
# Runs a test with lavapipe as its only Vulkan device, under the validation layer. The test fails
# if the layer has anything to say, in whichever process.
#
# Usage: on_lavapipe.sh LOADER TEST [ARGUMENT...]
set -euo pipefail

loader=$(realpath "$1")
prefix=${loader%/lib/*}
shift

# The library path would bring along all else in the prefix.
export LD_PRELOAD=$loader
export VK_DRIVER_FILES=$prefix/share/vulkan/icd.d
export VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d
export VK_LOADER_LAYERS_DISABLE='~implicit~'
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
export VK_LAYER_REPORT_FLAGS=error,warn,perf
export VK_LAYER_VALIDATE_SYNC=1
export VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
export VK_LAYER_CHECK_SHADERS_CACHING=0

# Machine code for the shaders of earlier runs lies beside weft's packages.
export MESA_SHADER_CACHE_DIR=${prefix%/packages/*}/mesa

# Each process would empty a plain file as it opened it.
export VK_LAYER_LOG_FILENAME=$TEST_TMPDIR/validation.pipe
messages=$TEST_TMPDIR/validation.log
mkfifo "$VK_LAYER_LOG_FILENAME"
cat "$VK_LAYER_LOG_FILENAME" >"$messages" &
exec 3>"$VK_LAYER_LOG_FILENAME"

status=0
"$@" 3>&- || status=$?
exec 3>&-
wait

if [[ -s $messages ]]; then
  echo "The Vulkan validation layer reported:"
  head -n 100 "$messages"
  exit 1
fi
exit "$status"
