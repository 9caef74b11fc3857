#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

namespace weft::benchmarks {

// One workload. `workloads.py` has the same ones for the peers.
struct Row {
  using Work = std::function<Array()>;
  // Standard normal, and the same on every run.
  std::vector<Array> make_inputs() const;

  std::string name;
  std::vector<Shape> inputs;
  // Sets up for these inputs, and returns what is timed.
  std::function<Work(const std::vector<Array>&)> prepare;
  DType dtype = float32;
  bool can_vary = true;     // Whether other shapes and dtypes would do.
  bool is_planned = false;  // Whether its work is a plan already.
};

const std::vector<Row>& rows();
const Row& row_named(std::string_view name);

// `row` with its work under `jit`.
Row jitted(Row row);

// Mostly larger, so that they do not fit a card's cache. If `small`, they keep their names but take
// inputs that a software device is soon done with.
std::vector<Row> gpu_rows(bool small);

}  // namespace weft::benchmarks
