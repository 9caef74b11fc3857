// Derivatives and functions of the user's own, whose callbacks last as long as a graph or a plan.

#include "weft/graph/custom.h"

#include "weft/array/prim.h"
#include "weft/graph/host_function.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"

namespace weft::detail::registry {

// A shape, and a dtype or none.
template <>
struct Reader<ResultType> {
  static constexpr Kinds kKinds = kList;
  static ResultType read(const Value& value) {
    const std::vector<Value>& parts = items_of(value);
    return result_type_of(
        {.shape = Reader<Ints>::read(parts[0]), .dtype = Reader<OptionalDType>::read(parts[1])});
  }
};

namespace {

using Leaves = std::span<const Array>;

constexpr auto kStopGradient = [](const Arrays& given) {
  std::vector<Array> leaves = given.arrays();
  for (Array& leaf : leaves) leaf = stop_gradient_of(leaf);
  return leaves;
};

// Each kind of rule makes a list of arrays from two others. It must be read before another call,
// whose message would replace the one that has the function.
LeafJvp rule_in(const char* function, const Value& value) {
  return [function, rule = read<Callback>(value)](Leaves at, Leaves changes) {
    return placed(function, read<Arrays>(rule({list_of(at), list_of(changes)})), changes);
  };
}

// `forward` gives its results, the rule for them, and the residuals.
constexpr auto kCustomVjp = [](const Callback& forward, const Arrays& arguments) {
  CustomCall call("custom_vjp", arguments.arrays());
  const Value returned = forward({list_of(call.passed())});
  const std::vector<Value>& parts = items_of(returned);
  const LeafBackward rule = rule_in("custom_vjp", parts[1]);
  return call.with_backward(placed("custom_vjp", read<Arrays>(parts[0]), arguments),
                            placed("custom_vjp", read<Arrays>(parts[2]), arguments), rule);
};

// `function` gives its results, and the rule for them.
constexpr auto kCustomJvp = [](const Callback& function, const Arrays& arguments) {
  CustomCall call("custom_jvp", placed("custom_jvp", arguments));
  const Value returned = function({list_of(call.passed())});
  const std::vector<Value>& parts = items_of(returned);
  const LeafJvp rule = rule_in("custom_jvp", parts[1]);
  return call.with_jvp(placed("custom_jvp", read<Arrays>(parts[0]), arguments), rule);
};

// A number keeps all its digits, since the function gets it as a number again.
std::vector<Array> unrounded(const Arrays& given) {
  const CallScope scope("host_function", given);
  std::vector<Array> leaves;
  for (const ArrayLike& item : given.items()) {
    leaves.push_back(prim::is_number(item) ? item.array(prim::widest_float(current_device()))
                                           : item.array());
  }
  return leaves;
}

constexpr auto kHostFunction = [](const Callback& function, const Arrays& arguments,
                                  const std::vector<ResultType>& results) {
  const auto body = [function](Leaves values) {
    const Value returned = function.scoped({list_of(values)});
    const OpScope scope("host_function");
    return read<std::vector<ArrayLike>>(returned);
  };
  return host_function_leaves(body, unrounded(arguments), results);
};

const Rows kRows([] {
  add_row("js.stop_gradient", kStopGradient, {"leaves"});
  add_row("js.custom_vjp", kCustomVjp, {"forward", "arguments"});
  add_row("js.custom_jvp", kCustomJvp, {"function", "arguments"});
  add_row("js.host_function", kHostFunction, {"function", "arguments", "results"});
});

}  // namespace
}  // namespace weft::detail::registry
