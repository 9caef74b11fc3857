#!/usr/bin/env bash
# Stands in for `micromamba create`, in the folder $FAKE_STATE. Logs the call in `calls`, writes half
# of the prefix, waits while `hold` exists, then fails if `fail` exists, or else writes the rest.
set -euo pipefail

echo "$(basename "$0") $*" >>"$FAKE_STATE/calls"
while [[ $1 != --prefix ]]; do shift; done
prefix=$2

# Like the real one, refuses a folder that is in the way.
mkdir "$prefix"
touch "$prefix/first_half" "$FAKE_STATE/started"
while [[ -e $FAKE_STATE/hold ]]; do sleep 0.01; done
if [[ -e $FAKE_STATE/fail ]]; then
  echo "nothing provides that package"
  exit 1
fi
touch "$prefix/second_half"
