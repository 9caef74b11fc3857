#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

namespace weft::benchmarks {

// The flags besides Google Benchmark's own.
struct Options {
  // With `--save=DIR`, a benchmark writes its inputs and results to DIR/<name>.npz, for the peers.
  // NumPy has no bfloat16, so that is saved as float32.
  std::filesystem::path folder;
  // `--variant=NAME` asks for other inputs.
  std::optional<std::string_view> variant;
};

template <class Result>
struct Prepared {
  std::vector<Array> inputs;
  std::function<Result()> work;  // What is timed.
};

// Registers a benchmark, which is prepared only if it runs. Its counters describe the first call:
//
//   first_call      its microseconds
//   kernels         its passes over data
//   peak_bytes      the most that its arrays held
//   resident_bytes  the most that the process grew, which includes plans and scratch memory, but
//                   not buffers that the pool held already
//
// If the context's device is a GPU, it has two forms. "<name>/queued" waits only for the last of
// its calls, and "<name>/waited" for each.
void add_benchmark(const std::string& name, const Options& options,
                   std::function<Prepared<Array>()> prepare);
void add_benchmark(const std::string& name, const Options& options,
                   std::function<Prepared<std::vector<Array>>()> prepare);

// The body of `main`: times what `add_benchmarks` registers, and whatever was registered before.
int run_benchmarks(int argc, char** argv,
                   const std::function<void(const Options&)>& add_benchmarks);

}  // namespace weft::benchmarks
