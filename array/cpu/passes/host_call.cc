#include "weft/array/cpu/passes/passes.h"

namespace weft::detail::cpu {

CompiledPass compile(const HostCall& call, const Pass& pass) {
  Dims starts;
  for (const Argument& argument : pass.arguments) starts.push_back(start_of(argument));
  return [function = call.function, starts](const Addresses& at) {
    SmallVector<const std::byte*, 4> inputs;
    for (int i = 0; i < starts.size(); ++i) inputs.push_back(at.arguments[i] + starts[i]);
    SmallVector<std::byte*, 4> results;
    for (const Address& output : at.outputs) results.push_back(output);
    (*function)(inputs, results);
  };
}

}  // namespace weft::detail::cpu
