#pragma once

#include <string>
#include <vector>

#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/rows.h"

namespace weft::benchmarks {

void add_row(const std::string& name, const Row& row, const Options& options);

// The body of `main`: times `rows` and whatever else has been registered. harness.h has the flags,
// and variants.h the variants.
int run_rows(int argc, char** argv, const std::vector<Row>& rows);

}  // namespace weft::benchmarks
