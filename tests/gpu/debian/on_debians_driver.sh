#!/usr/bin/env bash
# Runs GoogleTest programs with Debian's lavapipe, which is much older than the pinned one, as their
# only Vulkan device. Installs it if it is missing, and fails if it cannot.
#
# Usage: on_debians_driver.sh PROGRAM...
set -euo pipefail

driver=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json
if ! reason=$(tools/build/debian.sh mesa-vulkan-drivers test -f "$driver"); then
  echo "$driver is missing, and $reason"
  exit 1
fi

export VK_DRIVER_FILES=$driver VK_ICD_FILENAMES=$driver
export VK_LOADER_LAYERS_DISABLE='~implicit~'
# Most shaders here run once, on a few elements, so optimising them costs more than it saves.
export GALLIVM_PERF=nopt

# Each program would overwrite the report of the one before.
unset XML_OUTPUT_FILE
status=0
for program in "$@"; do
  "$program" || status=1
done
exit "$status"
