#pragma once

#include <optional>
#include <string_view>

#include "weft/tests/benchmarks/rows.h"

namespace weft::benchmarks {

// `row` on other inputs, to show that its speed is not owed to round sizes. Nothing if that kind
// does not apply to it.
//
//   plain     the row itself
//   less_one  each extent is one less
//   prime     each extent is the largest prime below nine tenths of it
//   tall      a matrix of as many elements, with 16 columns
//   wide      the same with 16 rows
//   float64
//   strided   every second element of a last axis that is twice as long
std::optional<Row> varied(Row row, std::string_view variant);

}  // namespace weft::benchmarks
