#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "weft/ops/generation/pad.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"

namespace np = weft;

namespace weft::testing {

using Leaves = std::vector<Array>;

// The seed alone decides the program. All its large values have one shape, so that any two can
// meet.
class RandomProgram {
 public:
  // If `stepwise`, every operation is computed by itself.
  RandomProgram(int seed, bool stepwise) : choices_(seed), stepwise_(stepwise) {}

  static Leaves inputs(int seed, bool small) {
    const std::vector<Shape> large = {{130, 70}, {64, 300},  {1500, 8},
                                      {9, 1100}, {257, 257}, {520, 610}};
    const Shape shape = small ? Shape{5 + seed % 3, 40} : large[seed % large.size()];
    np::random::Generator numbers(seed);
    const Leaves made = {numbers.normal(shape), numbers.normal(shape), numbers.normal({shape[1]})};
    np::eval(made);
    return made;
  }

  Leaves operator()(const Leaves& inputs) {
    values_ = {inputs[0], inputs[1]};
    row_ = inputs[2];
    Leaves results;
    for (int step = 0; step < 14; ++step) {
      const Array made = done(next(pick(), pick()));
      if (below(3) == 0) {
        values_[below(std::ssize(values_))] = made;
      } else {
        values_.push_back(made);
      }
      if (below(5) == 0) results.push_back(done(summary(pick())));
    }
    results.push_back(values_.back());
    results.push_back(pick());
    if (below(2) == 0) values_.clear();
    return results;
  }

 private:
  int below(int64_t bound) { return static_cast<int>(choices_() % bound); }

  Array pick() { return values_[std::max(below(std::ssize(values_)), below(std::ssize(values_)))]; }

  Array done(const Array& x) const {
    if (stepwise_) np::eval(x);
    return x;
  }

  Array window_of(const Array& larger, const Shape& shape) {
    const int64_t top = below(larger.shape(0) - shape[0] + 1);
    const int64_t left = below(larger.shape(1) - shape[1] + 1);
    return larger(slice(top, top + shape[0]), slice(left, left + shape[1]));
  }

  Array next(const Array& x, const Array& y) {
    const int axis = below(2);
    const int shift = below(7) - 3;
    switch (below(14)) {
      case 0:
        return np::tanh(done(x + y));
      case 1:
        return done(x * 0.5) - y;
      case 2:
        return done(np::roll(x, shift, axis)) + y;
      case 3:
        return np::roll(x, {shift, 1}, {0, 1});
      case 4: {
        const Array padded = done(np::pad(x, 2, axis == 0 ? "constant" : "reflect"));
        const Array first = window_of(padded, x.shape());
        return first - window_of(padded, x.shape());
      }
      case 5:
        return window_of(np::flip(done(np::concatenate({x, done(y * 2), x}, axis)), below(2)),
                         x.shape());
      case 6:
        return x - done(np::max(y, axis, {.keepdims = true}));
      case 7:
        return x / done(done(np::sum(done(y * y), 1, {.keepdims = true})) + 1);
      case 8: {
        const Array product = done(np::matmul(x(slice(), slice(4)), y(slice(4))));
        return np::tanh(done(product + row_));
      }
      case 9: {
        Array written = axis == 0 ? x : np::zeros(x.shape());
        written.at(slice(1, 2 + below(x.shape(0) - 1))) = y(0);
        return written;
      }
      case 10:
        return np::where(done(x < y), x, done(row_ * 2));
      case 11:
        return np::sum(done(np::stack({done(x + 1), done(x * y)}, -axis)), -axis);
      case 12:
        return done(np::concatenate({x, y}, axis))(slice(none, none, axis == 0 ? -2 : 1),
                                                   slice(none, none, axis == 0 ? 1 : 2)) *
               3;
      default:
        return done(x.reshape({-1, x.shape(0)}) + 1).reshape(x.shape());
    }
  }

  Array summary(const Array& x) {
    const Axes axis = below(3) == 0 ? Axes(none) : Axes(below(2));
    const Array lowest = done(np::min(x, axis));
    return done(np::sum(done(x * x), axis)) + lowest;
  }

  std::mt19937 choices_;
  bool stepwise_;
  Leaves values_;
  Array row_;
};

inline auto program_of(int seed) {
  return [seed](const Leaves& inputs) { return RandomProgram(seed, false)(inputs); };
}

// The inputs are used outside the function too, before and after it.
template <class Function>
auto loss_around(const Function& function) {
  return [function](const Leaves& inputs) {
    Array loss = np::sum(np::sin(inputs[0]));
    for (const Array& result : function(inputs)) loss = loss + np::sum(np::cos(result));
    return loss + np::sum(inputs[0] * inputs[1]);
  };
}

}  // namespace weft::testing
