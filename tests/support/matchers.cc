#include "weft/tests/support/matchers.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace weft::testing {
namespace {

// Returns the position of the first element that differs, or -1.
using Comparison = std::function<int64_t(const Array& actual, const Array& expected)>;

template <class T, class Same>
int64_t first_difference(const Array& actual, const Array& expected, const Same& same) {
  const std::vector<T> got = actual.to_vector<T>();
  const std::vector<T> wanted = expected.to_vector<T>();
  const auto difference = std::ranges::mismatch(got, wanted, same).in1;
  return difference == got.end() ? -1 : difference - got.begin();
}

Comparison within(double tolerance) {
  return [tolerance](const Array& actual, const Array& expected) {
    if (expected.dtype().kind() != 'f')
      return first_difference<int64_t>(actual, expected, std::equal_to());
    double largest = 0;
    for (const double value : expected.to_vector<double>()) {
      if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
    }
    return first_difference<double>(actual, expected, [&](double a, double b) {
      return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= tolerance * largest;
    });
  };
}

class ArrayMatcher {
 public:
  using is_gtest_matcher = void;

  ArrayMatcher(Array expected, Comparison comparison)
      : expected_(std::move(expected)), comparison_(std::move(comparison)) {}

  bool MatchAndExplain(const Array& actual, ::testing::MatchResultListener* listener) const {
    if (actual.dtype() != expected_.dtype() || actual.shape() != expected_.shape()) {
      *listener << "which is " << actual.dtype() << " of shape " << actual.shape();
      return false;
    }
    const int64_t position = comparison_(actual, expected_);
    if (position < 0) return true;
    *listener << "whose element " << position << " is "
              << ::testing::PrintToString(actual.item<double>(position)) << ", not "
              << ::testing::PrintToString(expected_.item<double>(position));
    return false;
  }

  void DescribeTo(std::ostream* stream) const {
    *stream << "is " << expected_.dtype() << " of shape " << expected_.shape() << ":\n"
            << expected_;
  }
  void DescribeNegationTo(std::ostream* stream) const { DescribeTo(&(*stream << "not that it ")); }

 private:
  Array expected_;
  Comparison comparison_;
};

double epsilon(DType dtype) {
  if (dtype == bfloat16) return 0x1p-7;
  return dtype == float16 ? 0x1p-10 : dtype == float32 ? 0x1p-23 : 0x1p-52;
}

}  // namespace

::testing::Matcher<const Array&> IsArray(const ArrayLike& expected) {
  return ArrayMatcher(expected.array(), within(0));
}

::testing::Matcher<const Array&> HasBitsOf(const Array& expected) {
  return ArrayMatcher(expected, [](const Array& actual, const Array& wanted) {
    const DType bits = detail::integer_dtype(false, wanted.dtype().itemsize());
    return first_difference<uint64_t>(actual.view(bits), wanted.view(bits), std::equal_to());
  });
}

::testing::Matcher<const Array&> IsCloseTo(const ArrayLike& expected, double tolerance) {
  const Array array = expected.array();
  return ArrayMatcher(array, within(tolerance > 0 ? tolerance : 16 * epsilon(array.dtype())));
}

}  // namespace weft::testing
