#include "weft/tests/benchmarks/harness.h"

#include <benchmark/benchmark.h>

#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

#include "weft/io/npz.h"
#include "weft/tests/benchmarks/variants.h"

namespace weft::benchmarks {
namespace {

void time_row(benchmark::State& state, const Row& row, const std::filesystem::path& folder) {
  // Google Benchmark calls this many times for one row.
  static const Row* prepared = nullptr;
  static Row::Work work;
  static double peak_bytes = 0;
  if (std::exchange(prepared, &row) != &row) {
    std::vector<Array> record = row.make_inputs();
    work = row.prepare(record);
    const int64_t before = stats().live_bytes;
    reset_stats();
    eval(record.emplace_back(work()));
    peak_bytes = static_cast<double>(stats().peak_bytes - before);
    if (!folder.empty()) savez(folder / (row.name + ".npz"), record);
  }
  // On a GPU every result is computed too, but as in a real program only the last is waited for.
  const bool queues = get_context().device != Device::cpu();
  for (auto left = state.max_iterations; [[maybe_unused]] const auto iteration : state) {
    if (queues && --left > 0) {
      detail::contiguous(work());
    } else {
      // In this form it only looks at a small result, which has been computed already.
      const Array result[] = {work()};
      eval(result);
    }
  }
  state.counters["peak_bytes"] = peak_bytes;
}

}  // namespace

int run_rows(int argc, char** argv, const std::vector<Row>& rows) {
  benchmark::Initialize(&argc, argv);
  std::filesystem::path folder;
  std::string_view variant = "plain";
  for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--save=")) {
      folder = value;
    } else if (argument.starts_with("--variant=")) {
      variant = value;
    } else {
      benchmark::ReportUnrecognizedArguments(argc, argv);
      return 2;
    }
  }

  std::vector<Row> chosen;
  for (const Row& row : rows) {
    if (const std::optional<Row> changed = varied(row, variant)) chosen.push_back(*changed);
  }
  for (const Row& row : chosen) {
    benchmark::RegisterBenchmark(row.name,
                                 [&](benchmark::State& state) { time_row(state, row, folder); })
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace weft::benchmarks
