#include "weft/tests/benchmarks/harness.h"

#include <benchmark/benchmark.h>

#include <filesystem>
#include <string_view>
#include <utility>

#include "weft/io/npz.h"

namespace weft::benchmarks {
namespace {

void time_row(benchmark::State& state, const Row& row, const std::filesystem::path& folder) {
  // Google Benchmark calls this many times for one row.
  static const Row* prepared = nullptr;
  static Row::Work work;
  if (std::exchange(prepared, &row) != &row) {
    std::vector<Array> record = row.make_inputs();
    work = row.prepare(record);
    eval(record.emplace_back(work()));
    if (!folder.empty()) savez(folder / (row.name + ".npz"), record);
  }
  // On a GPU every result is computed too, but as in a real program only the last is waited for.
  const bool queues = get_context().device != Device::cpu();
  for (auto left = state.max_iterations; [[maybe_unused]] const auto iteration : state) {
    if (queues && --left > 0) {
      detail::contiguous(work());
    } else {
      eval(work());
    }
  }
}

}  // namespace

int run_rows(int argc, char** argv, const std::vector<Row>& rows) {
  benchmark::Initialize(&argc, argv);
  std::filesystem::path folder;
  if (constexpr std::string_view kSave = "--save=";
      argc == 2 && std::string_view(argv[1]).starts_with(kSave)) {
    folder = argv[--argc] + kSave.size();
  }
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  for (const Row& row : rows) {
    benchmark::RegisterBenchmark(row.name,
                                 [&](benchmark::State& state) { time_row(state, row, folder); })
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace weft::benchmarks
