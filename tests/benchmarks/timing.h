#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

namespace weft::benchmarks {

// The median time of a call, over repeats that each last `least_seconds` or more.
template <class Call>
double median_seconds(double least_seconds, const Call& call) {
  using Clock = std::chrono::steady_clock;
  const auto seconds_for = [&](int64_t count) {
    const Clock::time_point start = Clock::now();
    for (int64_t i = 0; i < count; ++i) call();
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  int64_t count = 1;
  while (seconds_for(count) < least_seconds) count *= 2;
  std::array<double, 7> times = {};
  for (double& time : times) time = seconds_for(count) / count;
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace weft::benchmarks
