// Times the rows and the programs on `Device::gpu()`, with their inputs there already, as
// "MODE/KIND/NAME/queued" and "MODE/KIND/NAME/waited". MODE is "plain" or "jit", and the KIND of a
// row is "rows". The variants are "card", which is the default, and "small".

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <string_view>

#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/programs/add_programs.h"
#include "weft/tests/benchmarks/programs/sizes.h"
#include "weft/tests/benchmarks/rows.h"
#include "weft/tests/benchmarks/run_rows.h"

namespace weft::benchmarks {
namespace {

void add_rows_and_programs(const Options& options) {
  const std::string_view variant = options.variant.value_or("card");
  for (const Row& row : gpu_rows(variant == "small")) {
    add_row("plain/rows/" + row.name, row, options);
    if (!row.is_planned) add_row("jit/rows/" + row.name, jitted(row), options);
  }
  add_programs(options, [&](std::string_view program) -> std::optional<Size> {
    if (!has_card_size(program)) return std::nullopt;
    return size_of(program, variant);
  });
}

}  // namespace
}  // namespace weft::benchmarks

int main(int argc, char** argv) {
  weft::set_context({.device = weft::Device::gpu()});
  benchmark::AddCustomContext("weft_device", std::string(weft::Device::gpu().description()));
  return weft::benchmarks::run_benchmarks(argc, argv, weft::benchmarks::add_rows_and_programs);
}
