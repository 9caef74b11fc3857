// Random programs must give the same bits fused or not, on any number of threads, and from inputs
// of any layout, on AVX2 as on AVX-512.

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "hwy/targets.h"
#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/generation/random.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::Reduction;
using detail::ScalarOp;

struct Manner {
  bool fused = true;
  int threads = 1;
  bool strided = false;
};

// The seed alone decides the program.
class RandomProgram {
 public:
  RandomProgram(int seed, const Manner& manner) : choices_(seed), numbers_(seed), manner_(manner) {}

  Array run() {
    const ScopedContext scope({.threads = manner_.threads});
    dtype_ = one_of({float32, float32, float64, float16, bfloat16, int32, int8});
    const Shape shape = one_of<Shape>({{130'001},
                                       {300, 401},
                                       {40'000, 3},
                                       {3, 40'000},
                                       {33, 70, 65},
                                       {2, 2, 9000, 2},
                                       {95, 97},
                                       {7, 5}});
    values_ = {input(shape), input(shape)};
    for (int step = 0; step < 12; ++step) {
      values_.push_back(next(values_.back()));
      if (!manner_.fused) eval(values_.back());
    }
    Array last = values_.back();
    // What nothing else holds is planned differently from what the caller could still read.
    if (below(2) == 0) values_.clear();
    last = consume(last);
    return detail::contiguous(prim::select(last != last, 0, last));  // NaN payloads may differ.
  }

 private:
  int below(int64_t bound) { return static_cast<int>(choices_() % bound); }

  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  Array input(const Shape& shape) {
    Array values = detail::contiguous(numbers_.normal(shape, {.scale = 3}).astype(dtype_));
    const int style = below(3);
    if (!manner_.strided || shape.empty()) return values;
    if (style == 0) return detail::contiguous(values.T()).T();
    if (style == 1)
      return prim::flip_axis(detail::contiguous(prim::flip_axis(values, shape.size() - 1)),
                             shape.size() - 1);
    const Array twice[] = {values(ellipsis, newaxis), values(ellipsis, newaxis)};
    return prim::concatenate(twice, shape.size())(ellipsis, 1);
  }

  // Something that broadcasts to `x`: an earlier value if one fits, or a new input.
  Array partner(const Array& x) {
    const Array& earlier = values_[below(std::ssize(values_))];
    if (earlier.shape() == x.shape()) return earlier;
    Shape shape = x.shape();
    for (int64_t& extent : shape) extent = below(3) == 0 ? 1 : extent;
    return input(shape);
  }

  Array next(const Array& x) {
    using enum ScalarOp;
    const int axis = below(x.ndim());
    const int64_t extent = x.shape(axis);
    switch (below(12)) {
      case 0:
        return prim::map(one_of({kTanh, kSin, kErf, kArctan, kAbsolute, kNegative}), x)
            .astype(dtype_);
      case 1:
        return x * 3 + 1;
      case 2: {
        const Array other = partner(x);
        return prim::select(x < other, x, other * 2);
      }
      case 3:
        return prim::swap_axes(x, axis, below(x.ndim()));
      case 4:
        return prim::flip_axis(x, axis);
      case 5:
        return extent < 2 ? x
                          : prim::slice_axis(x, axis, 1, extent) -
                                prim::slice_axis(x, axis, 0, extent - 1);
      case 6:
        return x.reshape({-1, extent});
      case 7:
        return x - prim::reduce(Reduction::kMax, x, {axis}, /*keepdims=*/true);
      default: {
        const ScalarOp op = one_of({kAdd, kSubtract, kMultiply, kMaximum, kRemainder});
        return prim::map(op, x, partner(x));
      }
    }
  }

  Array consume(const Array& x) {
    const int axis = below(x.ndim());
    detail::Dims axes;
    for (int i = 0; i < x.ndim(); ++i) {
      if (below(2) == 0) axes.push_back(i);
    }
    switch (below(9)) {
      case 0:
        return x;
      case 1:
        return prim::reduce(one_of({Reduction::kArgMax, Reduction::kMin, Reduction::kProd}), x,
                            axes);
      case 2:
        return prim::scan(Reduction::kSum, x, axis);
      case 3:
        return prim::argsort(x, axis);
      case 4:
        return prim::concatenate(std::vector{x, x + 1}, axis);
      case 5:
        return x(x > 0);
      default:
        return prim::reduce(Reduction::kSum, x, axes);
    }
  }

  std::mt19937 choices_;
  random::Generator numbers_;
  Manner manner_;
  DType dtype_ = float32;
  std::vector<Array> values_;
};

constexpr int kPrograms = 250;

void expect_same_bits(const Manner& manner) {
  for (int seed = 0; seed < kPrograms; ++seed) {
    ASSERT_THAT(RandomProgram(seed, manner).run(),
                HasBitsOf(RandomProgram(seed, {.fused = false}).run()))
        << "seed " << seed;
  }
}

// One lane that is out of range sends its whole vector down another path.
TEST(SameBitsTest, NeighboursChangeNoExponential) {
  for (const int64_t widest : {HWY_AVX2, HWY_SSE4}) {
    hwy::DisableTargets(widest - 1);
    for (const auto& [dtype, lowest] : {std::pair(float32, -87.0), std::pair(float64, -708.0)}) {
      const Array x = detail::contiguous(arange(4096, dtype) / 512 + lowest);
      const Array beside = prim::select(arange(4096) % 2 == 0, x, -inf);
      const Slice evens = slice(none, none, 2);
      EXPECT_THAT(detail::contiguous(prim::map(ScalarOp::kExp, beside))(evens),
                  HasBitsOf(detail::contiguous(prim::map(ScalarOp::kExp, x))(evens)));
    }
  }
  hwy::DisableTargets(0);
}

TEST(SameBitsTest, FusionChangesNothing) { expect_same_bits({}); }
TEST(SameBitsTest, ThreadsChangeNothing) { expect_same_bits({.threads = 5}); }
TEST(SameBitsTest, LayoutChangesNothing) { expect_same_bits({.threads = 2, .strided = true}); }

// Where the processor lacks AVX-512, this still compares two runs.
TEST(SameBitsTest, VectorWidthChangesNothing) {
  for (int seed = 0; seed < kPrograms; ++seed) {
    const Array widest = RandomProgram(seed, {}).run();
    hwy::DisableTargets(HWY_AVX2 - 1);
    const Array narrower = RandomProgram(seed, {}).run();
    hwy::DisableTargets(0);
    ASSERT_THAT(narrower, HasBitsOf(widest)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace weft::testing
