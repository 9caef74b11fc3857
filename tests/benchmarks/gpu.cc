// Times each row on `Device::gpu()`, with its inputs there already.

#include <benchmark/benchmark.h>

#include <string>

#include "weft/tests/benchmarks/run_rows.h"

namespace np = weft;

int main(int argc, char** argv) {
  np::set_context({.device = np::Device::gpu()});
  benchmark::AddCustomContext("weft_device", std::string(np::Device::gpu().description()));
  return np::benchmarks::run_rows(argc, argv, np::benchmarks::gpu_rows());
}
