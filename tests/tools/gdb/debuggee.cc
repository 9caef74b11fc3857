// Holds arrays in the ways that a program does, and stops for the debugger to look at them.

#include <csignal>
#include <cstring>
#include <iostream>

#include "weft/array/array.h"
#include "weft/io/summary.h"

namespace np = weft;

struct Layer {
  np::Array weights;
  int size;
};

int main() {
  const np::Array small = np::array({1, 2, 3});
  [[maybe_unused]] const np::Array& reference = small;
  const Layer layer = {small(np::slice(1, np::none)), 2};
  const np::Array ones = np::ones({1000, 1000});
  np::eval(ones);
  const np::Array deferred = ones + 1;
  // What a variable holds before its constructor has run.
  alignas(np::Array) char garbage[sizeof(np::Array)];
  std::memset(garbage, 0x5a, sizeof garbage);

  np::reset_stats();
  std::raise(SIGTRAP);
  std::cout << "kernels: " << np::stats().kernels << '\n';
  std::cout << "afterwards: " << np::summary(deferred) << '\n' << std::flush;
  // gdb resumes threads one by one, and fails if the first ends the process before it has reached
  // the last. So the program stops again, and gdb ends it.
  std::raise(SIGTRAP);
}
