#!/usr/bin/env bash
# Runs a test of this folder under Node, in a project that has Playwright, and reports its cases to
# Bazel. Installs Chromium if it is missing; failing that, $NO_CHROMIUM tells the cases why they skip.
#
# Usage: with_chromium.sh SCRIPT
set -euo pipefail

# Prints the reason if it fails.
install_chromium() {
  if ! command -v apt-get >/dev/null; then
    echo "there is no apt-get to install it"
  elif ((EUID != 0)); then
    echo "only root can install it: sudo apt-get install chromium"
  else
    export DEBIAN_FRONTEND=noninteractive PATH=$PATH:/usr/sbin:/sbin
    # A source that cannot be reached need not be the one with Chromium.
    apt-get update >&2 || true
    apt-get install --yes --no-install-recommends chromium >&2 || echo "apt-get could not install it"
  fi
}

# Tests that start together take turns.
exec 9<"$0"
flock 9
command -v chromium >/dev/null || reason=$(install_chromium 9<&-)
exec 9<&-
CHROMIUM=$(command -v chromium) || export NO_CHROMIUM="chromium is not on the PATH, and $reason"
export CHROMIUM

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
ln -s "$(dirname "$(realpath ../weft_npm_playwright/package.json)")/node_modules" "$project"
cp -L tests/browser/*.js "$project"
echo '{"type": "module"}' >"$project/package.json"

PATH=$(dirname "$(realpath ../weft_node/node)"):$PATH
node --test-reporter=spec --test-reporter-destination=stdout \
  --test-reporter=junit --test-reporter-destination="${XML_OUTPUT_FILE:-$project/test.xml}" \
  --test-name-pattern="${TESTBRIDGE_TEST_ONLY:-.}" "$project/$1"
