// Times weft's side of the rows in `rows.py`, on the inputs that it has put in a folder.
//
// Usage: timer FOLDER [Google Benchmark's options]. A row leaves its result in FOLDER/weft.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "weft/array/array.h"
#include "weft/io/npy.h"
#include "weft/io/npz.h"
#include "weft/io/summary.h"
#include "weft/io/text.h"

namespace np = weft;

namespace {

// Rows either read this file, or are given the array that it holds.
constexpr const char* kInput = "input";
constexpr const char* kResult = "weft";

// The number after `key` in one of the kernel's files about this process.
double process_figure(const char* file, std::string_view key) {
  std::ifstream stream(std::filesystem::path("/proc/self") / file);
  stream.exceptions(std::ios::failbit);
  for (std::string word; word != key;) stream >> word;
  double figure = 0;
  stream >> figure;
  return figure;
}

// So that the next read comes from the disk, if there is one.
void evict(const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
  close(descriptor);
}

// Costs are those of the first call, which finds nothing in any pool.
benchmark::UserCounters costs_of(const std::function<void()>& work) {
  const double resident = 1024 * process_figure("status", "VmRSS:");
  const double read = process_figure("io", "rchar:");
  const int64_t arrays = np::stats().live_bytes;
  work();
  const auto result = static_cast<double>(np::stats().live_bytes - arrays);
  return {{"bytes_read", process_figure("io", "rchar:") - read},
          {"extra_bytes", 1024 * process_figure("status", "VmHWM:") - resident - result}};
}

void add_writer(const char* name, void (*work)(const np::Array&)) {
  benchmark::RegisterBenchmark(name, [work](benchmark::State& state) {
    static const np::Array x = np::load(kInput);
    static const benchmark::UserCounters costs = costs_of([&] { work(x); });
    for ([[maybe_unused]] const auto iteration : state) work(x);
    state.counters = costs;
  })->UseRealTime();
}

void add_reader(const char* name, np::Array (*work)()) {
  benchmark::RegisterBenchmark(name, [work](benchmark::State& state) {
    static const benchmark::UserCounters costs = [&] {
      np::Array result;
      benchmark::UserCounters first = costs_of([&] { result = work(); });
      np::save(kResult, result);
      return first;
    }();
    for ([[maybe_unused]] const auto iteration : state) {
      state.PauseTiming();
      evict(kInput);
      state.ResumeTiming();
      work();
    }
    state.counters = costs;
  })->UseRealTime();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) return 2;
  std::filesystem::current_path(argv[1]);

  const auto first_member = [] { return np::load_npz(kInput)["arr_0"]; };
  add_writer("savez_256M", [](const np::Array& x) { np::savez(kResult, x); });
  add_reader("load_npz_256M", first_member);
  add_writer("savez_compressed_256M", [](const np::Array& x) { np::savez_compressed(kResult, x); });
  add_reader("load_npz_compressed_256M", first_member);
  add_reader("one_member_of_10G", first_member);
  add_reader("loadtxt_1M", [] { return np::loadtxt(kInput); });
  add_reader("loadtxt_usecols_1M", [] { return np::loadtxt(kInput, {.usecols = {0, 3}}); });
  add_writer("savetxt_1M", [](const np::Array& x) { np::savetxt(kResult, x); });
  add_writer("savetxt_shortest_1M",
             [](const np::Array& x) { np::savetxt(kResult, x, {.fmt = "%s"}); });
  add_writer("summary_16M", [](const np::Array& x) {
    const std::string line = np::summary(x);
    static const bool is_saved = (std::ofstream(kResult) << line).good();
    benchmark::DoNotOptimize(&is_saved);
  });
  benchmark::RunSpecifiedBenchmarks();
}
