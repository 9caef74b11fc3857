#include "weft/array/cpu/passes/passes.h"

#include <concepts>
#include <variant>

namespace weft::detail::cpu {
namespace {

// The primitives that the scheduler turns into others or into nothing, those that the runtime runs,
// and Transfer, which needs a buffer of the other device rather than an address.
template <class P>
concept NeverArrives =
    std::same_as<P, Iota> || std::same_as<P, View> || std::same_as<P, UpdateSlice> ||
    std::same_as<P, Concatenate> || std::same_as<P, CustomRule> || std::same_as<P, Call> ||
    std::same_as<P, detail::Loop> || std::same_as<P, Cond> || std::same_as<P, Transfer>;

}  // namespace

CompiledPass compile(const Pass& pass) {
  return std::visit(
      [&]<class P>(const P& primitive) -> CompiledPass {
        if constexpr (NeverArrives<P>) {
          return nullptr;
        } else {
          return compile(primitive, pass);
        }
      },
      pass.primitive);
}

}  // namespace weft::detail::cpu
