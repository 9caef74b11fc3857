// Times each row, and the limits of the machine.
//
// With `--save=DIR`, a row also writes its inputs and its result to DIR/<name>.npz, for the peers.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/cpu/runtime/simd_target.h"
#include "weft/io/npz.h"
#include "weft/tests/benchmarks/limits.h"
#include "weft/tests/benchmarks/rows.h"

namespace np = weft;
using weft::benchmarks::Row;

namespace {

void time_row(benchmark::State& state, const Row& row, const std::filesystem::path& folder) {
  // Google Benchmark calls this many times for one row.
  static const Row* prepared = nullptr;
  static Row::Work work;
  if (std::exchange(prepared, &row) != &row) {
    std::vector<np::Array> record = row.make_inputs();
    work = row.prepare(record);
    np::eval(record.emplace_back(work()));
    if (!folder.empty()) np::savez(folder / (row.name + ".npz"), record);
  }
  for ([[maybe_unused]] const auto iteration : state) np::eval(work());
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::filesystem::path folder;
  if (constexpr std::string_view kSave = "--save=";
      argc == 2 && std::string_view(argv[1]).starts_with(kSave)) {
    folder = argv[--argc] + kSave.size();
  }
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  benchmark::AddCustomContext("weft_threads", std::to_string(np::get_context().threads));
  benchmark::AddCustomContext("weft_simd", std::string(np::detail::cpu::simd_target_name()));
  for (const Row& row : np::benchmarks::rows()) {
    benchmark::RegisterBenchmark(row.name,
                                 [&](benchmark::State& state) { time_row(state, row, folder); })
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  np::benchmarks::register_limits();
  benchmark::RunSpecifiedBenchmarks();
}
