// Prints the time for each element from 1K to 256M elements, where a cliff at a threshold would
// show.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>

#include "weft/tests/benchmarks/rows.h"

namespace weft::benchmarks {
namespace {

constexpr std::string_view kRows[] = {"add_16M", "chain_16M",  "exp_1M",     "gelu_16M",
                                      "sum_16M", "argmax_16M", "cumsum_16M", "sort_1M"};

double median_seconds(const Row::Work& work) {
  using Clock = std::chrono::steady_clock;
  eval(work());
  std::array<double, 5> times = {};
  for (double& time : times) {
    const Clock::time_point start = Clock::now();
    std::chrono::duration<double> spent{};
    int count = 0;
    for (; spent < std::chrono::milliseconds(20); spent = Clock::now() - start, ++count)
      eval(work());
    time = spent.count() / count;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void print_table() {
  fmt::print("| elements |");
  for (const std::string_view name : kRows) fmt::print(" {} |", name.substr(0, name.find('_')));
  fmt::print("\n| --: |");
  for (size_t i = 0; i < std::size(kRows); ++i) fmt::print(" --: |");
  for (int64_t size = 1 << 10; size <= 1 << 28; size *= 4) {
    fmt::print("\n| {} |",
               size < 1 << 20 ? fmt::format("{}K", size >> 10) : fmt::format("{}M", size >> 20));
    for (const std::string_view name : kRows) {
      Row row = *std::ranges::find(rows(), name, &Row::name);
      std::ranges::fill(row.inputs, Shape{size});
      fmt::print(" {:.3f} |", median_seconds(row.prepare(row.make_inputs())) / size * 1e9);
    }
  }
  fmt::print("\n\nMedian nanoseconds for each element.\n");
}

}  // namespace
}  // namespace weft::benchmarks

int main() { weft::benchmarks::print_table(); }
