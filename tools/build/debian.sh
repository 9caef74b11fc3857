#!/usr/bin/env bash
# Installs a package of Debian's, for the few tests that need what conda-forge lacks. Prints the
# reason if it cannot.
#
# Usage: debian.sh PACKAGE
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "there is no apt-get to install it"
  exit 1
elif ((EUID != 0)); then
  echo "only root can install it: sudo apt-get install $1"
  exit 1
fi

# Tests that start together take turns.
exec 9<"$0"
flock 9
export DEBIAN_FRONTEND=noninteractive PATH=$PATH:/usr/sbin:/sbin
# A source that cannot be reached need not be the one with the package.
apt-get update >&2 9<&- || true
if ! apt-get install --yes --no-install-recommends "$1" >&2 9<&-; then
  echo "apt-get could not install it"
  exit 1
fi
