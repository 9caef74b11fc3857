#pragma once

#include <cstdlib>
#include <memory>

#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/webgpu/imports.h"

namespace weft::detail::gpu::webgpu {

// How JavaScript knows a range of this driver's.
js::Range to_js(const Range& range);

// Hands each call to a queue in JavaScript. What would have to wait is a DeviceError.
class WebDriver final : public Driver {
 public:
  explicit WebDriver(js::Handle queue) : queue_(queue) {}

  js::Handle queue() const { return queue_; }

  std::shared_ptr<Memory> allocate(int64_t bytes) override;
  // A page is not told how much memory there is, and shares it with others.
  int64_t pool_limit() const override { return 256 << 20; }
  std::shared_ptr<Pipeline> compile(const Shader& shader) override;
  void dispatch(const std::shared_ptr<Pipeline>& pipeline, std::span<const Range> buffers,
                std::span<const uint32_t> parameters) override;
  // WebGPU has no addresses, and cannot submit a command buffer twice.
  std::unique_ptr<Recording> record(std::span<const RecordedDispatch>) override { std::abort(); }
  void replay(const Recording&, std::span<const uint32_t>, int64_t) override { std::abort(); }
  void clear(const Range& range) override { js::clear(queue_, to_js(range)); }
  void copy(const Range& from, const Range& to) override {
    js::copy(queue_, to_js(from), to_js(to));
  }
  std::shared_ptr<Readback> read_later(const Range& range) override;
  void write(const std::byte* from, const Range& to) override {
    js::write(queue_, from, to_js(to));
  }
  void read(const Range& from, std::byte* to) override;
  void expect_work(int64_t work) override;
  void finish() override;
  void check_usable() override;

 private:
  js::Handle queue_;
  int64_t work_ = 0;  // Since this last ended a batch for it. JavaScript ends others.
};

}  // namespace weft::detail::gpu::webgpu
