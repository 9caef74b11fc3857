#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail::picture {

// A place on a plot's axis. The distance between two doubles may be too large for a double.
using Real = long double;

struct Interval {
  Real low;
  Real high;

  Real width() const { return high - low; }
};

// A labelled vertical line.
struct Mark {
  Real at;
  std::string label;
};

// What a histogram shows, in the units of the data.
struct Distribution {
  struct Extremes {
    Mark min;
    Mark max;
  };
  struct Normal {
    Real mean;
    Real deviation;
  };

  std::string title;
  Interval axis = {-1, 1};
  std::optional<Extremes> extremes = none;  // Of all the finite values; the rest is of the sample.
  Real first_edge = 0;
  Real bin_width = 0;
  std::vector<Real> densities = {};
  std::optional<Normal> normal = none;
  std::vector<Mark> sigmas = {};  // The mean, and whole deviations from it.
};

inline constexpr std::string_view kMeanLabel = "μ";

// The other arguments are the options of `plt`.
Distribution distribution_of(const Array& array, std::string_view center, int64_t max_s, bool plt0);

}  // namespace weft::detail::picture
