// Prints the time for each element from 1K to 256M elements, where a cliff at a threshold would
// show.

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "weft/tests/benchmarks/rows.h"
#include "weft/tests/benchmarks/timing.h"

namespace weft::benchmarks {
namespace {

constexpr std::string_view kRows[] = {"add_16M", "chain_16M",  "exp_1M",     "gelu_16M",
                                      "sum_16M", "argmax_16M", "cumsum_16M", "sort_1M"};

void print_table() {
  fmt::print("| elements |");
  for (const std::string_view name : kRows) fmt::print(" {} |", name.substr(0, name.find('_')));
  fmt::print("\n| --: |");
  for (size_t i = 0; i < std::size(kRows); ++i) fmt::print(" --: |");
  for (int64_t size = 1 << 10; size <= 1 << 28; size *= 4) {
    fmt::print("\n| {} |",
               size < 1 << 20 ? fmt::format("{}K", size >> 10) : fmt::format("{}M", size >> 20));
    for (const std::string_view name : kRows) {
      Row row = row_named(name);
      std::ranges::fill(row.inputs, Shape{size});
      const Row::Work work = row.prepare(row.make_inputs());
      fmt::print(" {:.3f} |", median_seconds(0.01, [&] { eval(work()); }) / size * 1e9);
    }
  }
  fmt::print("\n\nMedian nanoseconds for each element.\n");
}

}  // namespace
}  // namespace weft::benchmarks

int main() { weft::benchmarks::print_table(); }
