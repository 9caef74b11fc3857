#include "weft/graph/debug_print.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>

#include "weft/array/context.h"
#include "weft/array/host.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim.h"
#include "weft/array/schedule/backend.h"
#include "weft/io/summary.h"

namespace weft {

void detail::debug_print_to(std::function<void(const std::string&)> write, std::string_view label,
                            const ArrayLike& x) {
  const CallScope scope("debug_print", x);
  const Array values = prim::stop_gradient(x.array());
  if (is_opaque(values.dtype())) refuse_opaque(values.dtype());
  // Under `jit`, the device itself would refuse only when the plan runs, far from this call.
  if (!node_of(values)->backend.traits().can_wait) {
    throw DeviceError(
        "WebGPU cannot wait for an array's values; return the array, and use "
        "`await np.summary_async(x)`");
  }
  const auto print = [write = std::move(write), label = std::string(label), shape = values.shape(),
                      dtype = values.dtype()](std::span<const std::byte* const> inputs,
                                              std::span<std::byte* const>) {
    const OpScope::Suspension whoever_runs_it;
    const OpScope culprit("debug_print");
    const ScopedContext on_the_cpu({.device = Device::cpu()});
    const auto [copy, bytes] = allocate_host(shape, dtype);
    std::copy_n(inputs[0], bytes.size(), bytes.data());
    write(label + ": " + summary(copy));
  };
  prim::host_call(print, {&values, 1}, values.dtype(), {}, prim::Effect::kOrdered);
}

void debug_print(std::string_view label, const ArrayLike& x) {
  // One write, so that the lines of several threads do not mix.
  const auto write = [](const std::string& line) { std::cout << line + '\n' << std::flush; };
  detail::debug_print_to(write, label, x);
}

}  // namespace weft
