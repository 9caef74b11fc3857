#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

// What the differentiating transforms share.
namespace weft::detail {

class ForwardTrace;
class ScopedTrace;

// The derivative of one call: a linear map between changes of its inputs and of its outputs. Copies
// share the values that it needs.
class Derivative {
 public:
  struct Record;
  explicit Derivative(std::shared_ptr<Record> record) : record_(std::move(record)) {}

  // From a cotangent for each output to one for each input. On a temporary, this frees the
  // function's intermediate values as it passes them.
  std::vector<Array> pull(std::span<const Array> cotangents) const&;
  std::vector<Array> pull(std::span<const Array> cotangents) &&;

  // The gradient of the one output, which must be a float scalar.
  std::vector<Array> gradient() &&;

  // From a tangent for each input to one for each output.
  std::vector<Array> push(std::span<const Array> tangents) const;

  // For each output and input, their Jacobian, whose shape is the one followed by the other.
  std::vector<std::vector<Array>> jacobians() const;

 private:
  std::shared_ptr<Record> record_;
};

// Watches one call of a function, to differentiate it afterwards.
class Derivation {
 public:
  // `function` is the transform's name, for errors.
  explicit Derivation(const char* function);
  // In forward mode, with a tangent for each input that is to come.
  Derivation(const char* function, std::vector<Array> tangents);
  Derivation(const Derivation&) = delete;
  Derivation& operator=(const Derivation&) = delete;
  ~Derivation();

  // What to pass to the function in place of `argument`. Its leaves become the next inputs.
  template <Tree T>
  T track(const T& argument) {
    return map_leaves(argument,
                      [&](const Array& leaf, const TreePath&) { return track_leaf(leaf); });
  }
  template <Number N>
  Array track(N number) {
    return track_leaf(static_cast<double>(number));
  }
  Array track_leaf(const ArrayLike& leaf);

  // Ends the watch, in reverse mode.
  Derivative finish(std::vector<Array> outputs);

  // Ends it in forward mode, and returns the tangent of each output of `call`.
  std::vector<Array> push_through(const std::function<std::vector<Array>()>& call);

 private:
  Array start(const Array& input) const;

  const char* function_;
  std::unique_ptr<ScopedTrace> trace_;  // One of these two is null.
  std::unique_ptr<ForwardTrace> forward_;
  std::vector<Array> inputs_;
  std::vector<Array> arguments_;
  std::vector<Array> tangents_;
};

// What a function receives for an argument that is differentiated, and so the type of its gradient.
template <class T>
using Tracked = std::conditional_t<Number<T>, Array, T>;

// One call of a function, in which the arguments at `kWith` are differentiated.
template <class Positions, class Arguments, size_t... kWith>
class TrackedCall;
template <size_t... kPosition, class... Arguments, size_t... kWith>
class TrackedCall<std::index_sequence<kPosition...>, std::tuple<Arguments...>, kWith...> {
  template <size_t kIndex>
  static constexpr bool kIsTracked = ((kIndex == kWith) || ...);
  using Passed = std::tuple<
      std::conditional_t<kIsTracked<kPosition>, Tracked<Arguments>, const Arguments&>...>;
  using Gradients = std::tuple<std::tuple_element_t<kWith, Passed>...>;

 public:
  template <class Function>
  using Value = std::remove_cvref_t<
      std::invoke_result_t<const Function&, const std::tuple_element_t<kPosition, Passed>&...>>;
  using Gradient =
      std::conditional_t<sizeof...(kWith) == 1, std::tuple_element_t<0, Gradients>, Gradients>;

  TrackedCall(const char* name, const Arguments&... arguments)
      : derivation_(name), passed_{pass<kPosition>(arguments)...} {}

  template <class Function>
  Value<Function> invoke(const Function& function) const {
    return std::apply(function, passed_);
  }

  Derivative finish(std::vector<Array> outputs) { return derivation_.finish(std::move(outputs)); }

  // Puts an array for each input in the form of the tracked arguments.
  Gradient arrange(std::span<const Array> leaves) const {
    // The inputs were tracked from left to right, whatever the order of `kWith`.
    const Passed all{fill<kPosition>(leaves)...};
    return Gradient(std::get<kWith>(all)...);
  }

 private:
  template <size_t kIndex, class Argument>
  std::tuple_element_t<kIndex, Passed> pass(const Argument& argument) {
    if constexpr (kIsTracked<kIndex>) {
      return derivation_.track(argument);
    } else {
      return argument;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the call.
    }
  }

  template <size_t kIndex>
  std::tuple_element_t<kIndex, Passed> fill(std::span<const Array>& leaves) const {
    if constexpr (kIsTracked<kIndex>) {
      return take_leaves(std::get<kIndex>(passed_), leaves);
    } else {
      return std::get<kIndex>(passed_);
    }
  }

  Derivation derivation_;
  Passed passed_;
};

// The positions of the arguments to differentiate: the first, unless others are given.
template <size_t... kWith>
struct With {
  template <class... Arguments>
    requires((kWith < sizeof...(Arguments)) && ...)
  using Call =
      TrackedCall<std::index_sequence_for<Arguments...>, std::tuple<Arguments...>, kWith...>;
};
template <>
struct With<> : With<0> {};

}  // namespace weft::detail
