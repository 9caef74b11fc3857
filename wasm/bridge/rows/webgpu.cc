// WebGPU devices, and the arrays that JavaScript borrows from them.

#include "weft/gpu/webgpu/webgpu.h"

#include "weft/array/base/op_scope.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"

namespace weft::detail::registry {
namespace {

namespace webgpu = gpu::webgpu;
using webgpu::Loan;

constexpr auto kOpen = [](Int queue, std::string_view description, const OneOf<kRecord>& given) {
  const auto limit = [&](std::string_view name) { return read<Int>(given[name]).value; };
  const webgpu::Limits limits = {
      .threads = static_cast<int>(limit("threads")),
      .shared_bytes = static_cast<int>(limit("shared_bytes")),
      .bindings = static_cast<int>(limit("bindings")),
      .binding_bytes = limit("binding_bytes"),
      .binding_alignment = limit("binding_alignment"),
  };
  const auto handle = static_cast<webgpu::js::Handle>(queue.value);
  return std::string(webgpu::open(handle, std::string(description), limits).name());
};

constexpr auto kLend = [](const ArrayLike& a, std::string_view function) -> OneOf<kList> {
  const OpScope scope(lasting(function));
  Loan loan(a.array());
  const auto [memory, offset, bytes] = loan.range().value_or(webgpu::js::Range());
  const auto queue = static_cast<int>(loan.queue());
  return {
      Value::list({hand_over(std::move(loan)), queue, static_cast<int>(memory), offset, bytes})};
};

constexpr auto kCheck = [](Handle<Loan> loan, std::string_view function) {
  const OpScope scope(lasting(function));
  loan->value.check();
};

constexpr auto kArrived = [](Handle<Loan> loan, const ArrayLike& bytes) {
  return loan->value.arrived(bytes.array());
};

const Rows kRows([] {
  add_row("js.webgpu", kOpen, {"queue", "description", "limits"});
  add_row("js.lend", kLend, {"a", "function"});
  add_row("js.loan.check", kCheck, {"loan", "function"});
  add_row("js.loan.arrived", kArrived, {"loan", "bytes"});
});

}  // namespace
}  // namespace weft::detail::registry
