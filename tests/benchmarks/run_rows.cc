#include "weft/tests/benchmarks/run_rows.h"

#include <optional>

#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/variants.h"

namespace weft::benchmarks {

int run_rows(int argc, char** argv, const std::vector<Row>& rows) {
  return run_benchmarks(argc, argv, [&](const Options& options) {
    for (const Row& given : rows) {
      const std::optional<Row> changed = varied(given, options.variant.value_or("plain"));
      if (!changed) continue;
      add_benchmark(given.name, options, [row = *changed] {
        const std::vector<Array> inputs = row.make_inputs();
        return Prepared<Array>{inputs, row.prepare(inputs)};
      });
    }
  });
}

}  // namespace weft::benchmarks
