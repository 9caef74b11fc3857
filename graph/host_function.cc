#include "weft/graph/host_function.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {
namespace {

constexpr char kName[] = "host_function";

void store(const ArrayLike& returned, const ResultType& type, std::byte* destination) {
  const Array given =
      returned.if_array() != nullptr ? returned.array() : returned.array(type.dtype);
  if (given.shape() != type.shape) {
    const std::string where = type.leaf.empty() ? "" : message(" for the leaf {:?}", type.leaf);
    throw ShapeError(message("it returned shape {}{}, but was declared with shape {}",
                             given.shape(), where, type.shape));
  }
  if (given.dtype() != type.dtype) check_same_kind(given.dtype(), type.dtype);
  const Array stored = on_host(prim::cast(given, type.dtype));
  std::ranges::copy(bytes_of(stored), destination);
}

}  // namespace

ResultType result_type_of(const HostFunctionOptions& options) {
  const OpScope scope(kName);
  const DType dtype = options.dtype.value_or(default_float());
  checked_size(options.shape.values(), dtype.itemsize());
  return {options.shape.values(), dtype};
}

std::vector<Array> host_function_leaves(HostBody body, std::span<const Array> arguments,
                                        std::span<const ResultType> results) {
  const OpScope scope(kName);
  Leaves inputs;
  for (const Array& argument : arguments) inputs.push_back(ArrayLike(argument).array());
  const auto run = [body = std::move(body), given = types_of(inputs),
                    expected = std::vector(results.begin(), results.end())](
                       std::span<const std::byte* const> from, std::span<std::byte* const> to) {
    const OpScope::Suspension callback;
    const ScopedContext on_the_cpu({.device = Device::cpu()});
    Leaves values;
    for (size_t i = 0; i < given.size(); ++i) {
      const auto [value, bytes] = allocate_host(given[i].shape, given[i].dtype);
      std::copy_n(from[i], bytes.size(), bytes.data());
      values.push_back(value);
    }
    const std::vector<ArrayLike> returned = body(values);
    const OpScope culprit(kName);
    if (returned.size() != expected.size()) {
      throw ValueError(message("it returned {} arrays, but was declared with {}", returned.size(),
                               expected.size()));
    }
    for (size_t i = 0; i < expected.size(); ++i) store(returned[i], expected[i], to[i]);
  };

  // The results go where the first input is.
  if (inputs.empty()) inputs.push_back(prim::constant(false, bool_, current_device()));
  for (const Array& input : inputs) {
    if (prim::can_wait_for(input.device())) continue;
    throw DeviceError(
        "WebGPU cannot wait for an array's values; return the array, and await its data");
  }
  std::vector<prim::HostResult> types;
  for (const ResultType& type : results) types.push_back({type.dtype, type.shape});
  return prim::host_call(run, inputs, types, prim::Effect::kOrdered);
}

}  // namespace weft::detail
