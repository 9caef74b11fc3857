#include "weft/graph/grad_operation.h"

#include "weft/array/prim.h"
#include "weft/graph/derivation.h"

namespace weft::detail {

constexpr char kName[] = "GradOperation";

std::vector<Array> grad_operation(
    const GradOperationOptions& options, std::vector<Array> arguments,
    const std::function<std::vector<Array>(std::span<const Array>)>& function) {
  std::vector<Array> seeds;
  if (options.sens_param) {
    seeds.push_back(std::move(arguments.back()));
    arguments.pop_back();
  }
  Derivation derivation(kName);
  for (size_t i = 0; i < arguments.size() && (i == 0 || options.get_all); ++i) {
    arguments[i] = derivation.track(arguments[i]);
  }
  const std::vector<Array> outputs = function(arguments);
  if (!options.sens_param) {
    for (const Array& output : outputs) {
      seeds.push_back(
          prim::broadcast(prim::constant(1, output.dtype(), output.device()), output.shape()));
    }
  }
  return derivation.finish(outputs).pull(seeds);
}

void wrong_argument_count(const GradOperationOptions& options, size_t count) {
  const OpScope scope(kName);
  throw ValueError(message("the function cannot be called with {} arrays; sens_param is {}", count,
                           options.sens_param));
}

}  // namespace weft::detail
