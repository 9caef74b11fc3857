#!/usr/bin/env bash
# Runs a test with lavapipe as its only Vulkan device, under the validation layer. The test fails
# if the layer has anything to say, in whichever process.
#
# Usage, among the runfiles: on_lavapipe.sh LOADER TEST [ARGUMENT...]
set -euo pipefail

here=$PWD/${0%/*}
loader=$(realpath "$1")
prefix=${loader%/lib/*}

# The prefix's library folder would bring along much else, so this path has only other names for
# the loader. It must come from that folder, where it finds the validation layer.
export LD_PRELOAD=$loader
export LD_LIBRARY_PATH=$PWD/${1%/*}
shift

export VK_DRIVER_FILES=$prefix/share/vulkan/icd.d
export VK_LAYER_PATH=$here:$prefix/share/vulkan/explicit_layer.d
export VK_LOADER_LAYERS_DISABLE='~implicit~'
export VK_INSTANCE_LAYERS=VK_LAYER_WEFT_witness:VK_LAYER_KHRONOS_validation
export VK_LAYER_DEBUG_ACTION=VK_DBG_LAYER_ACTION_IGNORE
export VK_LAYER_REPORT_FLAGS=error,warn,perf
export VK_LAYER_VALIDATE_SYNC=1
export VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
export VK_LAYER_CHECK_SHADERS_CACHING=0
export WEFT_VALIDATION_LOG=$TEST_TMPDIR/validation.log

# Machine code for the shaders of earlier runs lies beside weft's packages.
export MESA_SHADER_CACHE_DIR=${prefix%/packages/*}/mesa
# Most shaders here run once, on a few elements, so optimising them costs more than it saves.
export GALLIVM_PERF=nopt

# A leak checker can tell whose a leak is only while that library is loaded.
export VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
export LSAN_OPTIONS=suppressions=$here/leaks.txt:print_suppressions=0
export TSAN_OPTIONS=${TSAN_OPTIONS:-}:suppressions=$here/races.txt

status=0
"$@" || status=$?
if [[ -s $WEFT_VALIDATION_LOG ]]; then
  echo "The Vulkan validation layer reported:"
  head -n 100 "$WEFT_VALIDATION_LOG"
  exit 1
fi
exit "$status"
