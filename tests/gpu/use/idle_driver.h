#pragma once

#include <memory>
#include <span>

#include "weft/gpu/runtime/driver.h"

namespace weft::detail::gpu {

// Compiles in no time, and does nothing else.
class IdleDriver : public Driver {
 public:
  std::shared_ptr<Pipeline> compile(const Shader&) override { return std::make_shared<Pipeline>(); }

  std::shared_ptr<Memory> allocate(int64_t) override { return nullptr; }
  int64_t pool_limit() const override { return 0; }
  void dispatch(const std::shared_ptr<Pipeline>&, std::span<const Range>,
                std::span<const uint32_t>) override {}
  std::unique_ptr<Recording> record(std::span<const RecordedDispatch>) override { return nullptr; }
  void replay(const Recording&, std::span<const uint32_t>, int64_t) override {}
  void clear(const Range&) override {}
  void copy(const Range&, const Range&) override {}
  std::shared_ptr<Readback> read_later(const Range&) override { return nullptr; }
  void write(const std::byte*, const Range&) override {}
  void read(const Range&, std::byte*) override {}
  void expect_work(int64_t) override {}
  void finish() override {}
  void check_usable() override {}
};

}  // namespace weft::detail::gpu
