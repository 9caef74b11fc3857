#!/usr/bin/env bash
# Runs a test of this folder under Node, in a project that has Playwright, and reports its cases to
# Bazel. Installs Chromium if it is missing; failing that, $NO_CHROMIUM tells the cases why they skip.
#
# Usage: with_chromium.sh SCRIPT
set -euo pipefail

reason=$(tools/build/debian.sh chromium command -v chromium) || true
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
