#include "weft/gpu/webgpu/driver.h"

#include <algorithm>
#include <vector>

#include "weft/array/base/small_vector.h"
#include "weft/array/types/message.h"
#include "weft/array/types/shape.h"
#include "weft/gpu/ir/capabilities.h"
#include "weft/gpu/wgsl/wgsl.h"

namespace weft::detail::gpu::webgpu {
namespace {

// Releases one of JavaScript's objects.
class JsObject {
 public:
  explicit JsObject(js::Handle handle) : handle(handle) {}
  JsObject(const JsObject&) = delete;
  ~JsObject() { js::release(handle); }

  const js::Handle handle;
};

struct WebMemory final : Memory, JsObject {
  WebMemory(js::Handle memory, int64_t bytes) : Memory(bytes), JsObject(memory) {}

  bool is_spoilt() const override { return js::is_spoilt(handle); }
};

struct WebPipeline final : Pipeline, JsObject {
  using JsObject::JsObject;
};

[[noreturn]] void refuse_to_wait() {
  throw DeviceError(
      "this needs an array's values, and WebGPU cannot wait for them; use `await x.to_cpu()`, "
      "`await x.data()` or `await np.summary_async(x)`");
}

class WebReadback final : public Readback, JsObject {
 public:
  WebReadback(js::Handle reading, int64_t size) : JsObject(reading), bytes_(size) {}

  bool ready() override { return js::has_arrived(handle); }

  std::span<const std::byte> bytes() override {
    if (!ready()) refuse_to_wait();
    js::collect(handle, bytes_.data());
    return bytes_;
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace

js::Range to_js(const Range& range) {
  return {static_cast<const WebMemory&>(*range.memory).handle, static_cast<uint32_t>(range.offset),
          static_cast<uint32_t>(range.bytes)};
}

// Never null: WebGPU tells only later that it had no room, and that spoils the memory. Room
// is then made for the caller's next try.
std::shared_ptr<Memory> WebDriver::allocate(int64_t bytes) {
  if (js::ran_out(queue_)) make_room();
  return std::make_shared<WebMemory>(js::allocate(queue_, bytes), bytes);
}

std::shared_ptr<Pipeline> WebDriver::compile(const Shader& shader) {
  const auto count = [&](MemoryInfo::Kind kind) {
    return std::ranges::count(shader.memories, kind, &MemoryInfo::kind);
  };
  const int outputs = count(MemoryInfo::Kind::kOutput);
  const int buffers = outputs + count(MemoryInfo::Kind::kInput);
  const std::string wgsl = to_wgsl(shader);
  return std::make_shared<WebPipeline>(
      js::compile(queue_, wgsl.data(), wgsl.size(), outputs, buffers));
}

void WebDriver::dispatch(const std::shared_ptr<Pipeline>& pipeline, std::span<const Range> buffers,
                         std::span<const uint32_t> parameters) {
  SmallVector<js::Range, 8> bound;
  for (const auto& [memory, offset, bytes] : buffers) {
    bound.push_back(to_js({memory, offset, ceil_divide(bytes, 16) * 16}));  // As `to_wgsl` asks.
  }
  const uint32_t groups = parameters[0];
  js::dispatch(queue_, static_cast<const WebPipeline&>(*pipeline).handle, bound.data(),
               parameters.data(), parameters.size(), std::min(groups, kGroupsInRow),
               ceil_divide(groups, kGroupsInRow));
}

void WebDriver::expect_work(int64_t work) {
  if (work_ + work > Capabilities().most_work) {
    js::submit(queue_);
    work_ = 0;
  }
  work_ += work;
}

std::shared_ptr<Readback> WebDriver::read_later(const Range& range) {
  return std::make_shared<WebReadback>(js::read_later(queue_, to_js(range)), range.bytes);
}

void WebDriver::read(const Range&, std::byte*) {
  check_usable();
  refuse_to_wait();
}

void WebDriver::finish() {
  check_usable();
  js::submit(queue_);
}

void WebDriver::check_usable() {
  if (js::is_lost(queue_)) {
    throw DeviceError("the WebGPU device was lost; `await np.webgpu()` gives a new one");
  }
}

}  // namespace weft::detail::gpu::webgpu
