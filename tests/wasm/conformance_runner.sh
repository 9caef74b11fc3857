#!/bin/sh
exec tests/wasm/with_package.sh conformance_runner.js "$@"
