#include "weft/array/cpu/kernels.h"

#include <concepts>
#include <variant>

namespace weft::detail::cpu {
namespace {

// The primitives that lowering turns into others, or into nothing.
template <class P>
concept Lowered = std::same_as<P, Iota> || std::same_as<P, View> || std::same_as<P, UpdateSlice> ||
                  std::same_as<P, Concatenate> || std::same_as<P, CustomRule>;

}  // namespace

void run_kernel(const Kernel& kernel, Buffers buffers, Buffer& output) {
  std::visit(
      [&]<class P>(const P& primitive) {
        if constexpr (!Lowered<P>) run(primitive, kernel, buffers, output);
      },
      kernel.primitive);
}

}  // namespace weft::detail::cpu
