#pragma once

#include <vector>

#include "weft/tests/benchmarks/rows.h"

namespace weft::benchmarks {

// The body of `main`: times `rows` and whatever else has been registered.
// With `--save=DIR`, a row also writes its inputs and its result to DIR/<name>.npz, for the peers.
// `--variant=NAME` changes the inputs, as variants.h describes.
int run_rows(int argc, char** argv, const std::vector<Row>& rows);

}  // namespace weft::benchmarks
