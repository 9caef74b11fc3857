#include "weft/graph/debug_print.h"

#include <algorithm>
#include <iostream>
#include <string>

#include "weft/array/context.h"
#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/io/summary.h"

namespace weft {

void debug_print(std::string_view label, const ArrayLike& x) {
  using namespace detail;
  const CallScope scope("debug_print", x);
  const Array values = prim::stop_gradient(x.array());
  if (is_opaque(values.dtype())) refuse_opaque(values.dtype());
  const auto print = [label = std::string(label), shape = values.shape(), dtype = values.dtype()](
                         std::span<const std::byte* const> inputs, std::span<std::byte* const>) {
    const ScopedContext on_the_cpu({.device = Device::cpu()});
    const auto [copy, bytes] = allocate_host(shape, dtype);
    std::copy_n(inputs[0], bytes.size(), bytes.data());
    // One write, so that the lines of several threads do not mix.
    std::cout << label + ": " + summary(copy) + '\n' << std::flush;
  };
  prim::host_call(print, {&values, 1}, values.dtype(), {}, prim::Effect::kOrdered);
}

}  // namespace weft
