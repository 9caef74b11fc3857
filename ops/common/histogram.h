#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/array.h"

namespace weft {

// The bins of a histogram: a number of equal ones, their ascending edges, or the name of a rule
// that chooses the number: "auto", "fd", "doane", "scott", "stone", "rice", "sturges" or "sqrt".
class Bins : public ArrayLike {
 public:
  using ArrayLike::ArrayLike;
  Bins(const ArrayLike& count_or_edges) : ArrayLike(count_or_edges) {}
  template <std::convertible_to<std::string_view> Name>
  Bins(const Name& rule) : ArrayLike(Array()), rule_(rule) {}

  const std::optional<std::string>& rule() const { return rule_; }

 private:
  std::optional<std::string> rule_;
};

// The interval that equal bins divide: `{low, high}`, or `none` for that of the data.
class BinRange {
 public:
  struct Bounds {
    double low;
    double high;
  };

  BinRange(std::nullopt_t) {}
  template <detail::Number Low, detail::Number High>
  BinRange(Low low, High high) : bounds_({static_cast<double>(low), static_cast<double>(high)}) {}

  const std::optional<Bounds>& bounds() const { return bounds_; }

 private:
  std::optional<Bounds> bounds_;
};

namespace detail {

struct CallRecord;

// How a CallScope sees bins and their range.
const Array* find_array(const Bins& bins, bool (*test)(const Array&));
void add_attribute(CallRecord& call, const char* name, const Bins& bins);
void add_attribute(CallRecord& call, const char* name, const BinRange& range);

// The edges of bins along one axis.
struct Edges {
  Array rounded() const { return exact.astype(dtype); }

  Array exact;  // What points are counted by. For integers it may be wider than `dtype`.
  DType dtype;
};

// `edges` of equal bins, but computing them is a ValueError if two are the same.
Array distinct(const Array& edges);

// NumPy's `histogram_bin_edges`. Equal bins have the dtype of `a` if it is a float. Only a rule
// reads the values of `a`.
Edges bin_edges(const Array& a, const Bins& bins, const BinRange& range,
                const OptionalArray& weights);

// The edges for a count or for given edges. Equal bins have the float `dtype`.
Edges bin_edges(const Array& a, const ArrayLike& bins, const BinRange& range, DType dtype);

struct Sample {
  // A result of `values`, in the dtype that it would have if they were not widened.
  Array round(const Array& result) const;

  Array values;
  bool is_widened;  // Whether they are listed floats, in float64 only to keep their digits.
};

// `a`, in which floats that have no dtype yet follow the other arguments.
Sample sample_of(const ArrayLike& a, const Bins& bins, const OptionalArray& weights);

// `weights`, which must have the shape of `a`, as a vector of `dtype`; with none, the scalar one.
Array weights_for(const Array& a, const OptionalArray& weights, DType dtype);

// For each of 0, ..., size - 1, the sum of `weights` where the vector `index` has that value.
Array tally(const Array& index, const Array& weights, int64_t size);

// The sum of the `weights` of the points in each cell of a grid. There is a vector of `coordinates`
// and one of `edges` for each axis. A bin holds its left edge, and the last its right edge too.
Array bin_totals(std::span<const Array> coordinates, std::span<const Edges> edges,
                 const Array& weights);

}  // namespace detail
}  // namespace weft
