#!/usr/bin/env bash
# Runs GoogleTest programs with Debian's lavapipe, which is much older than the pinned one, as their
# only Vulkan device. Installs it if it is missing, and fails if it cannot.
#
# Usage: on_debians_driver.sh PROGRAM...
set -euo pipefail

driver=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json

install_driver() {
  if ! command -v apt-get >/dev/null || ((EUID != 0)); then
    echo "$driver is missing; on Debian: sudo apt-get install mesa-vulkan-drivers"
    exit 1
  fi
  export DEBIAN_FRONTEND=noninteractive PATH=$PATH:/usr/sbin:/sbin
  # A source that cannot be reached need not be the one with Mesa.
  apt-get update || true
  apt-get install --yes --no-install-recommends mesa-vulkan-drivers
}

# Tests that start together take turns.
exec 9<"$0"
flock 9
[[ -f $driver ]] || install_driver 9<&-
exec 9<&-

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
