#include "weft/tests/benchmarks/harness.h"

#include <benchmark/benchmark.h>

#include <array>
#include <chrono>
#include <span>
#include <utility>

#include "weft/io/npz.h"
#include "weft/tests/benchmarks/resident.h"

namespace weft::benchmarks {
namespace {

// In this form `eval` only looks at a small result, which has been computed already.
std::array<Array, 1> as_list(Array result) { return {std::move(result)}; }
std::vector<Array> as_list(std::vector<Array> results) { return results; }

void save_record(const std::filesystem::path& file, std::span<const Array> inputs,
                 std::span<const Array> results) {
  std::vector<NamedArray> members;
  for (const auto& [role, arrays] : {std::pair("input_", inputs), std::pair("result_", results)}) {
    for (size_t i = 0; i < arrays.size(); ++i) {
      const Array& array = arrays[i];
      members.push_back(
          {role + std::to_string(i), array.dtype() == bfloat16 ? array.astype(float32) : array});
    }
  }
  std::filesystem::create_directories(file.parent_path());
  savez(file, Named(std::move(members)));
}

template <class Result>
benchmark::UserCounters call_first(const Prepared<Result>& prepared,
                                   const std::filesystem::path& record) {
  using Clock = std::chrono::steady_clock;
  const int64_t live_bytes = stats().live_bytes;
  reset_stats();
  const ResidentPeak resident;
  const Clock::time_point start = Clock::now();
  const auto results = as_list(prepared.work());
  eval(results);
  const std::chrono::duration<double, std::micro> time = Clock::now() - start;
  const benchmark::UserCounters counters = {
      {"first_call", time.count()},
      {"kernels", static_cast<double>(stats().kernels)},
      {"peak_bytes", static_cast<double>(stats().peak_bytes - live_bytes)},
      {"resident_bytes", static_cast<double>(resident.growth())}};
  if (!record.empty()) save_record(record, prepared.inputs, results);
  return counters;
}

template <class Result>
void queue(const std::function<Result()>& work) {
  for (const Array& result : as_list(work())) detail::contiguous(result);
}

// Which calls are waited for. Every result is computed either way.
enum class Wait { kEach, kLast };

template <class Result>
void time_calls(benchmark::State& state, const std::function<Result()>& work, Wait wait) {
  for (auto left = state.max_iterations; [[maybe_unused]] const auto iteration : state) {
    if (wait == Wait::kLast && --left > 0) {
      queue(work);
    } else {
      eval(as_list(work()));
    }
  }
}

template <class Result>
void add(const std::string& name, const Options& options,
         std::function<Prepared<Result>()> prepare) {
  const std::filesystem::path record =
      options.folder.empty() ? "" : options.folder / (name + ".npz");
  const bool on_gpu = get_context().device != Device::cpu();
  const auto run = [name, record, on_gpu, prepare = std::move(prepare)](benchmark::State& state,
                                                                        Wait wait) {
    // Google Benchmark calls this many times for one benchmark.
    static std::string current;
    static Prepared<Result> prepared;
    static benchmark::UserCounters counters;
    if (std::exchange(current, name) != name) {
      prepared = prepare();
      counters = call_first(prepared, record);
      // A queued call may need other shaders. Compiling them would pass for a slow call, and
      // Google Benchmark would then time one call at a time.
      if (on_gpu) {
        queue(prepared.work);
        eval(as_list(prepared.work()));
      }
    }
    time_calls(state, prepared.work, wait);
    state.counters = counters;
  };
  const auto add_form = [&](const std::string& form, Wait wait) {
    benchmark::RegisterBenchmark(form, run, wait)->UseRealTime()->Unit(benchmark::kMicrosecond);
  };
  if (on_gpu) {
    add_form(name + "/queued", Wait::kLast);
    add_form(name + "/waited", Wait::kEach);
  } else {
    add_form(name, Wait::kEach);
  }
}

}  // namespace

void add_benchmark(const std::string& name, const Options& options,
                   std::function<Prepared<Array>()> prepare) {
  add(name, options, std::move(prepare));
}

void add_benchmark(const std::string& name, const Options& options,
                   std::function<Prepared<std::vector<Array>>()> prepare) {
  add(name, options, std::move(prepare));
}

int run_benchmarks(int argc, char** argv,
                   const std::function<void(const Options&)>& add_benchmarks) {
  benchmark::Initialize(&argc, argv);
  Options options;
  for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--save=")) {
      options.folder = value;
    } else if (argument.starts_with("--variant=")) {
      options.variant = value;
    } else {
      benchmark::ReportUnrecognizedArguments(argc, argv);
      return 2;
    }
  }
  add_benchmarks(options);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace weft::benchmarks
