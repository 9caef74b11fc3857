#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/types/scalar_op.h"

// Seeded operands for the tests of GPU kernels, and the plain C++ meaning of combining two.
namespace weft::testing {

using Random = std::mt19937_64;

// How an operand reaches its kernel.
enum class Form : uint8_t {
  kPlain,
  kStrided,  // A view at an offset, whose axes are in reverse order and run backwards.
  kFused,    // A pending choice between the other two.
};

inline constexpr Form kForms[] = {Form::kPlain, Form::kStrided, Form::kFused};

Array on_gpu(const Array& host, Form form = Form::kPlain);

// How many shaders `work` compiles.
int64_t compilations_of(const std::function<void()>& work);

template <class T>
Array shaped(const std::vector<T>& values, const Shape& shape) {
  return array(values, detail::dtype_of<T>()).reshape(shape);
}

// Whole numbers from `low` to `high`.
template <class T>
std::vector<T> between(Random& random, int64_t count, int64_t low, int64_t high) {
  std::vector<T> values(count);
  for (T& x : values) x = static_cast<T>(low + static_cast<int64_t>(random() % (high - low + 1)));
  return values;
}

// Values from the whole range of `T`. About one in `rarity` is a special one, and so repeats.
template <class T>
std::vector<T> anything(Random& random, int64_t count, int64_t rarity = 4) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special = {0, 1, Limits::lowest(), Limits::max()};
  if constexpr (std::floating_point<T>) {
    special.insert(special.end(), {T{-0.0}, Limits::infinity(), -Limits::infinity(),
                                   Limits::quiet_NaN(), -Limits::quiet_NaN()});
  }
  std::vector<T> values(count);
  for (T& x : values) {
    const auto any = static_cast<T>(static_cast<int64_t>(random()));
    x = random() % rarity == 0 ? special[random() % special.size()] : any;
  }
  return values;
}

// Integers wrap, and NaN wins. kCopy takes the second.
template <class T>
T combined(detail::ScalarOp op, T a, T b) {
  using enum detail::ScalarOp;
  using Wide = std::conditional_t<std::integral<T>, uint64_t, T>;
  if (op == kCopy) return b;
  if (op == kAdd) return static_cast<T>(static_cast<Wide>(a) + static_cast<Wide>(b));
  if (op == kMultiply) return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b));
  return (op == kMaximum ? a > b : a < b) || std::isnan(a) ? a : b;
}

// Whether the GPU has the dtype: float64 is optional.
bool is_supported(DType dtype);

// Calls `test.operator()<T>()` for each of the types that the GPU has.
template <class... Types, class Test>
void for_each_type(const Test& test) {
  ((is_supported(detail::dtype_of<Types>()) ? test.template operator()<Types>() : void()), ...);
}

}  // namespace weft::testing
