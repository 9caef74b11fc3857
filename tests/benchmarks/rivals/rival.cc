#include "weft/tests/benchmarks/rivals/rival.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "weft/io/npz.h"
#include "weft/ops/logic/equality.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/benchmarks/timing.h"

namespace weft::benchmarks {

int run_rival(const std::filesystem::path& record, const std::string& version,
              const RivalRows& rows) {
  const auto row = rows.find(record.stem());
  if (row == rows.end()) {
    fmt::print("null");
    return 0;
  }
  std::vector<Array> inputs;
  const Npz file = load_npz(record);
  inputs.reserve(file.size() - 1);
  for (size_t i = 0; i + 1 < file.size(); ++i) inputs.push_back(file[fmt::format("input_{}", i)]);
  const Array expected = file["result_0"].astype(float32).reshape({-1});

  const RivalWork work = row->second(inputs);
  bool agrees = false;
  work([&](std::span<const float> values) {
    const double slack =
        1e-3 * std::max(max(expected).item<double>(), -min(expected).item<double>());
    agrees = allclose(values, expected, {.rtol = 0, .atol = slack});
  });
  if (!agrees) {
    fmt::print(stderr, "{}: version {} gives another result, and is not timed\n", row->first,
               version);
    fmt::print("null");
    return 0;
  }
  const double seconds = median_seconds(0.1, [&] { work([](std::span<const float>) {}); });
  fmt::print(R"({{"version": "{}", "microseconds": {}}})", version, seconds * 1e6);
  return 0;
}

}  // namespace weft::benchmarks
