#pragma once

#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/common/histogram.h"  // IWYU pragma: export
#include "weft/ops/math/per_axis.h"

// Counting values in bins. A bin holds its left edge, and the last one its right edge too.
namespace weft {

struct BincountOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray weights = none;  // Summed, as floats, in place of counting.
  Int minlength = 0;
};

// How often each of 0, 1, ..., max(x) occurs in a vector of integers that are not negative.
Array bincount(const ArrayLike& x, const BincountOptions& options = {});

struct HistogramOptions {
  KeywordsOnly _ = KeywordsOnly();
  BinRange range = none;
  std::optional<bool> density = none;  // Scales the counts so that their integral is one.
  OptionalArray weights = none;        // Summed in place of counting.
};

struct Histogram {
  Array hist;
  Array bin_edges;
};

// How many elements of `a` fall in each bin, and the edges of the bins.
template <class = void>
Histogram histogram(const ArrayLike& a, const Bins& bins = 10,
                    const HistogramOptions& options = {});

// A BinRange for each coordinate, as in `{{0, 1}, none}`, or `none` for all of them.
class BinRanges {
 public:
  BinRanges(std::nullopt_t) {}
  BinRanges(std::initializer_list<BinRange> ranges) : ranges_(ranges) {}
  BinRanges(std::vector<BinRange> ranges) : ranges_(std::move(ranges)) {}

  const std::optional<std::vector<BinRange>>& ranges() const { return ranges_; }

 private:
  std::optional<std::vector<BinRange>> ranges_;
};

struct HistogramddOptions {
  KeywordsOnly _ = KeywordsOnly();
  BinRanges range = none;
  std::optional<bool> density = none;  // Scales the counts so that their integral is one.
  OptionalArray weights = none;        // One for each point, summed in place of counting.
};

struct Histogram2d {
  Array hist;
  Array xedges;
  Array yedges;
};

// How many of the points (`x`, `y`) fall in each cell of a grid, as floats, and the grid's edges.
// `bins` is a count or edges for both coordinates, or a list of two.
template <class = void>
Histogram2d histogram2d(const ArrayLike& x, const ArrayLike& y, const PerAxis& bins = 10,
                        const HistogramddOptions& options = {});

struct Histogramdd {
  Array hist;
  std::vector<Array> edges;
};

// The same in any number of dimensions. `sample` is an array with a row for each point, or a list
// with a vector for each coordinate. `bins` is a count, or a count or edges for each coordinate.
template <class = void>
Histogramdd histogramdd(const PerAxis& sample, const PerAxis& bins = 10,
                        const HistogramddOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/histogram.inc"  // IWYU pragma: export
