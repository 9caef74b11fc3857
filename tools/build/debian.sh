#!/usr/bin/env bash
# Installs a package of Debian's, for the few tests that need what conda-forge lacks, unless
# CHECK succeeds. Prints the reason if it cannot.
#
# Usage: debian.sh PACKAGE CHECK...
set -euo pipefail

# Tests that start together take turns, so that none finds the package half installed.
exec 9<"$0"
flock 9

if "${@:2}" >/dev/null; then
  exit 0
elif ! command -v apt-get >/dev/null; then
  echo "there is no apt-get to install it"
  exit 1
elif ((EUID != 0)); then
  echo "only root can install it: sudo apt-get install $1"
  exit 1
fi

export DEBIAN_FRONTEND=noninteractive PATH=$PATH:/usr/sbin:/sbin
# A source that cannot be reached need not be the one with the package.
apt-get update >&2 9<&- || true
if ! apt-get install --yes --no-install-recommends "$1" >&2 9<&-; then
  echo "apt-get could not install it"
  exit 1
fi
