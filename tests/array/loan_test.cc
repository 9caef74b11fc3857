// Memory that the user lends to weft and then changes, and memory that weft lends to the user.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "weft/array/dlpack.h"
#include "weft/array/ir/node.h"
#include "weft/ops/registry/registry.h"
#include "weft/tests/support/views.h"
#include "weft/weft.h"

namespace weft {
namespace {

using detail::registry::Value;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr int64_t kLarge = 8193;  // The smallest size at which a map would stay pending.

TEST(LoanTest, AResultIsAsAtItsCall) {
  const std::function<Array(const Array&)> functions[] = {
      [](const Array& x) { return x * 2 - 1; },
      [](const Array& x) { return (ones(x.shape()) * 3 - 2) * x; },
      [](const Array& x) { return flip(x) * 1; },
      [](const Array& x) { return x.astype(float64); },
      [](const Array& x) { return x.astype(float32); },
      [](const Array& x) { return +x; },
      [](const Array& x) { return array(x); },
      [](const Array& x) { return copy(x); },
      [](const Array& x) { return stop_gradient(x); },
      [](const Array& x) { return constant(x); },
      [](const Array& x) { return variable(x); },
      [](const Array& x) { return jit([](const Array& y) { return array(y); })(x); },
      [](const Array& x) { return jit([](const Array& y) { return +y; })(x(slice(1, none))); },
      [](const Array& x) { return vmap([](const Array& y) { return y * 1; })(x); },
      [](const Array& x) {
        Array y = zeros(x.shape());
        y.at(ellipsis) = x;
        return y;
      },
  };
  for (const int64_t size : {int64_t{3}, kLarge}) {
    for (const bool by_dlpack : {false, true}) {
      for (int number = 0; const auto& function : functions) {
        std::vector<float> buffer(size, 1);
        const Array lent =
            wrap(std::span(buffer), size, by_dlpack ? [] {} : std::function<void()>());
        const Array result = function(by_dlpack ? from_dlpack(to_dlpack(lent)) : lent);
        std::ranges::fill(buffer, 7);
        EXPECT_TRUE(all(result == 1)) << "function " << number++ << " of size " << size;
      }
    }
  }
}

TEST(LoanTest, ACopyEndsALoanThatHasARelease) {
  const std::function<Array(const Array&)> copies[] = {
      [](const Array& x) { return array(x); },
      [](const Array& x) { return array(x, float64); },
      [](const Array& x) { return copy(x); },
  };
  for (const auto& copy_of : copies) {
    std::vector<float> buffer(kLarge, 1);
    const auto overwrite = [&] { std::ranges::fill(buffer, 7); };
    const Array result = copy_of(wrap(std::span(buffer), kLarge, overwrite));
    EXPECT_THAT(buffer, Each(7));
    EXPECT_TRUE(all(result == 1));
  }
}

TEST(LoanTest, ADerivativeUsesTheValuesOfItsCall) {
  float buffer[] = {0, 0};
  const auto loss = [&](const Array& w) {
    Array total = zeros({});
    for (const float frame : {1, 10}) {
      std::ranges::fill(buffer, frame);
      total += sum(w * wrap(std::span(buffer), 2));
    }
    return total;
  };
  EXPECT_THAT(grad(loss)(ones(2)).to_vector<float>(), ElementsAre(11, 11));

  const auto [value, pullback] =
      vjp([](const Array& x) { return x * x; }, wrap(std::span(buffer), 2));
  std::ranges::fill(buffer, 0);
  EXPECT_THAT(std::get<0>(pullback(ones(2))).to_vector<float>(), ElementsAre(20, 20));
}

TEST(LoanTest, ATracedFunctionUsesTheValuesOfEachCall) {
  float buffer[] = {0, 0};
  const auto f = [&](const Array& w) {
    Array total = zeros({});
    for (const float frame : {1, 10}) {
      std::ranges::fill(buffer, frame);
      total += sum(w * wrap(std::span(buffer), 2));
    }
    return total;
  };
  EXPECT_EQ(jit(f)(ones(2)).item<float>(), 22);
  EXPECT_THAT(vmap(f)(ones({3, 2})).to_vector<float>(), Each(22));
}

TEST(LoanTest, WhatIsLoadedKeepsTheValuesOfItsCall) {
  float weight[] = {1, 1};
  uint64_t state[] = {1, 1};
  nn::Dense dense(2, 1, {.bias = false});
  random::Generator rng(0);
  dense.load_parameters({{"weight", wrap(std::span(weight), {1, 2})}});
  rng.load_state(wrap(std::span(state), 2));
  std::ranges::fill(weight, 7);
  std::ranges::fill(state, 7);
  EXPECT_THAT(dense.parameters().at("weight").to_vector<float>(), Each(1));
  EXPECT_THAT(rng.state().to_vector<int>(), Each(1));
}

TEST(LoanTest, AViewAndItsSpanShowAChange) {
  int32_t buffer[] = {0, 1, 2, 3};
  const Array transposed = wrap(std::span(buffer), {2, 2}).T();
  EXPECT_THAT(transposed.span<int32_t>(), ElementsAre(0, 2, 1, 3));
  buffer[1] = 9;
  EXPECT_THAT(transposed.span<int32_t>(), ElementsAre(0, 2, 9, 3));
}

bool follows_a_buffer(const Value& value) {
  if (value.if_array() != nullptr) return detail::node_of(*value.if_array())->is_volatile();
  return value.if_list() != nullptr && std::ranges::any_of(*value.if_list(), follows_a_buffer);
}

// Arguments with which many functions have nothing to do.
std::vector<std::vector<Value>> idle_arguments(const Value& x) {
  const Value nothing = Value::list({});
  const Value no_indices = zeros(0, int32);
  const Value alone = Value::list({x});
  return {{x},       {x, 0},     {x, 1},          {x, x},          {x, nothing},
          {x, 0, 0}, {x, 1, 0},  {x, none, none}, {x, no_indices}, {x, no_indices, 0},
          {alone},   {0, alone}, {true, x, x},    {x, 0, nothing}, {x, x.if_array()->dtype()}};
}

TEST(LoanTest, OnlyViewsFollowTheBuffer) {
  // As in NumPy, these return their argument or a view of it where they can.
  const std::set<std::string> may_share = {"asarray",    "asfarray",      "diag",
                                           "frombuffer", "real_if_close", "trim_zeros"};
  const float floats[] = {1, 2, 3, 4};
  const int32_t integers[] = {1, 2, 3, 4};
  const bool flags[] = {true, false, true, true};
  std::set<std::string> sharing;
  for (const Array& flat :
       {wrap(std::span(floats), 4), wrap(std::span(integers), 4), wrap(std::span(flags), 4)}) {
    for (const Array& x : {flat, flat.reshape({2, 2}), flat(slice(1)), flat(0)}) {
      for (const std::vector<Value>& arguments : idle_arguments(x)) {
        for (const auto& [name, function] : detail::registry::functions()) {
          if (weft::testing::kViews.contains(name) || may_share.contains(name)) continue;
          try {
            if (follows_a_buffer(function(arguments))) sharing.insert(name);
          } catch (const Error&) {  // NOLINT(bugprone-empty-catch): they do not suit this function.
          }
        }
      }
    }
  }
  EXPECT_THAT(sharing, IsEmpty());
}

TEST(SpanTest, KeepsATemporaryAliveUntilItGoes) {
  const Array x = ones({kLarge, 2});
  eval(x);
  const int64_t before = stats().live_bytes;
  {
    const auto whole = (x * 2).span<float>();
    const auto part = (x * 3).span<float>().subspan(1).first(5).last(2);
    const auto strided = (x * 4).T().span<float>();
    const auto listed = split(x * 5, 3)[0].span<float>();
    EXPECT_GE(stats().live_bytes - before, 4 * x.size() * 4);
    eval(x * 0, x * -1, x * -2, x * -3);  // These would reuse any memory that had been freed.
    EXPECT_THAT(whole, Each(2));
    EXPECT_THAT(part, ElementsAre(3, 3));
    EXPECT_THAT(strided, Each(4));
    EXPECT_THAT(listed, Each(5));
  }
  EXPECT_EQ(stats().live_bytes, before);
}

TEST(SpanTest, KeepsItsValuesWhenTheArrayIsWritten) {
  Array x = arange(3, int32);
  const auto values = x.span<int32_t>();
  x.at(0) = 9;
  EXPECT_THAT(values, ElementsAre(0, 1, 2));
}

TEST(SpanTest, ServesAsAStandardSpan) {
  const Array x = array({1, 3, 2}, int32);
  // NOLINTNEXTLINE(bugprone-dangling-handle): the elements live as long as `x`.
  const std::span<const int32_t> plain = x.span<int32_t>();
  EXPECT_THAT(plain, ElementsAre(1, 3, 2));
  EXPECT_EQ(*std::ranges::max_element(x.span<int32_t>()), 3);
  EXPECT_EQ(std::as_bytes(x.span<int32_t>()).size(), 12U);
}

TEST(TemporaryTest, ItsShapeOutlivesIt) {
  const Shape& shape = zeros({2, 3}).shape();
  const Array other = zeros({4, 5});
  EXPECT_THAT(shape, ElementsAre(2, 3));
}

}  // namespace
}  // namespace weft
