#include "weft/tests/benchmarks/run_rows.h"

#include <optional>

#include "weft/tests/benchmarks/variants.h"

namespace weft::benchmarks {

void add_row(const std::string& name, const Row& row, const Options& options) {
  add_benchmark(name, options, [row] {
    const std::vector<Array> inputs = row.make_inputs();
    return Prepared<Array>{inputs, row.prepare(inputs)};
  });
}

int run_rows(int argc, char** argv, const std::vector<Row>& rows) {
  return run_benchmarks(argc, argv, [&](const Options& options) {
    for (const Row& given : rows) {
      const std::optional<Row> changed = varied(given, options.variant.value_or("plain"));
      if (changed) add_row(given.name, *changed, options);
    }
  });
}

}  // namespace weft::benchmarks
