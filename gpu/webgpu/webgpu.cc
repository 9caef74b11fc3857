#include "weft/gpu/webgpu/webgpu.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/ir/node.h"
#include "weft/array/runtime/gpu_registry.h"
#include "weft/array/types/message.h"
#include "weft/gpu/backend.h"
#include "weft/gpu/lend.h"
#include "weft/gpu/webgpu/driver.h"

namespace weft::detail::gpu::webgpu {
namespace {

// More bindings than this only make shaders that differ by how many inputs they have.
constexpr int kMostBindings = 16;

std::vector<Backend*> opened;  // Latest first.

std::vector<Backend*> list_backends() {
  if (opened.empty()) throw DeviceError("none is open; call `await np.webgpu()` first");
  return opened;
}

[[gnu::constructor]] void register_lister() { gpu_listers().push_back(list_backends); }

}  // namespace

Device open(js::Handle queue, std::string description, const Limits& limits) {
  static auto& names = *new std::deque<std::string>;
  names.push_back(opened.empty() ? "WebGPU" : message("WebGPU:{}", opened.size()));
  const int64_t largest = std::min<int64_t>(limits.binding_bytes, int64_t{1} << 31) / 16 * 16;
  const Capabilities capabilities = {
      .threads = limits.threads >= 256 ? 256 : 128,
      .shared_bytes = limits.shared_bytes,
      .bindings = std::min(limits.bindings, kMostBindings),
      .binding_bytes = largest,
      .binding_alignment = std::max<int64_t>(limits.binding_alignment, 16),
      .buffer_bytes = largest,
      .can_wait = false,
  };
  GpuBackend& backend = GpuBackend::make(names.back(), std::move(description), capabilities,
                                         [queue] { return std::make_unique<WebDriver>(queue); });
  opened.insert(opened.begin(), &backend);
  return Device(backend);
}

Loan::Loan(const Array& array) : elements_(array) {
  if (array.device() == Device::cpu()) {
    throw DeviceError("the array is on the CPU; call to(await np.webgpu())");
  }
  GpuBackend& backend = static_cast<GpuBackend&>(backend_of(array.device()));
  Runtime& runtime = backend.runtime();
  // An empty slice still reports what went wrong in the array that it was cut from.
  if (array.size() == 0) eval(elements_);
  if (array.size() > 0) elements_ = aligned(array, runtime.capabilities().binding_alignment);
  runtime.driver().finish();
  queue_ = static_cast<WebDriver&>(runtime.driver()).queue();
  deferred_errors_ = backend.take_deferred_errors();
}

std::optional<js::Range> Loan::range() const {
  if (elements_.size() == 0) return std::nullopt;
  return to_js(range_of(elements_));
}

void Loan::check() const {
  deferred_errors_.settle();
  throw_any_bad_value(elements_);
}

Array Loan::arrived(const Array& bytes) const {
  if (elements_.size() > 0) counters.transfers.add(1);
  const Node& node = *node_of(bytes);
  return Array(
      make_constant(elements_.dtype(), Layout(elements_.shape()), node.buffer(), node.backend));
}

}  // namespace weft::detail::gpu::webgpu
