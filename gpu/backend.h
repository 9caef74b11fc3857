#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/runtime/fault.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// The back end for any Driver. Like every back end it is made with `new`, and never destroyed.
class GpuBackend final : public Backend {
 public:
  using Opener = std::function<std::unique_ptr<Driver>()>;

  // `name` is never freed. `open` is called at the first use, so that listing devices costs little.
  static GpuBackend& make(std::string_view name, std::string description,
                          const Capabilities& capabilities, Opener open);

  Runtime& runtime();

  // What `wait` could not check on a device that cannot wait. The next read reports it.
  DeferredErrors take_deferred_errors() { return std::exchange(deferred_errors_, {}); }

  BufferRef allocate(int64_t bytes) override;
  BufferRef allocate_free_zeros(int64_t) override { return BufferRef(); }
  BufferRef allocate_scalar(DType dtype) override;
  void finish() override;
  void wait(const Buffer& buffer) override;
  void read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) override;
  std::unique_ptr<const Executable> compile(const Plan& plan) override;
  std::unique_ptr<const FusedLoop> fuse_loop(const LoopBody& body) override;
  bool run_directly(const Map&, std::span<Node* const>, const Node&, BufferRef&) override {
    return false;
  }

 private:
  GpuBackend(std::string_view name, std::unique_ptr<const std::string> description,
             const Capabilities& capabilities, Opener open);

  std::unique_ptr<const std::string> description_;
  Capabilities capabilities_;
  Opener open_;
  std::once_flag opened_;
  std::unique_ptr<Runtime> runtime_;
  DeferredErrors deferred_errors_;
};

}  // namespace weft::detail::gpu
