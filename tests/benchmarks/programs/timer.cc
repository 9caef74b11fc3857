// Times weft alone on each program, as "plain/KIND/NAME" and "jit/KIND/NAME".
// `--benchmark_filter=REGEX` chooses among those, and `--benchmark_min_time=10s` suits a profiler.

#include <benchmark/benchmark.h>

#include <string>
#include <string_view>

#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/programs/add_programs.h"
#include "weft/tests/benchmarks/programs/sizes.h"

namespace weft::benchmarks {
namespace {

void add_every_program(const Options& options) {
  const std::string_view variant = options.variant.value_or("large");
  add_programs(options, [&](std::string_view program) { return size_of(program, variant); });
}

}  // namespace
}  // namespace weft::benchmarks

int main(int argc, char** argv) {
  benchmark::AddCustomContext("weft_threads", std::to_string(weft::get_context().threads));
  return weft::benchmarks::run_benchmarks(argc, argv, weft::benchmarks::add_every_program);
}
