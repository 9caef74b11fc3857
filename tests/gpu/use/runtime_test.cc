#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/kernels/dispatch.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {
namespace {

// Compiles in no time, and does nothing else.
class IdleDriver : public Driver {
 public:
  std::shared_ptr<Pipeline> compile(const Shader&) override { return std::make_shared<Pipeline>(); }

  std::shared_ptr<Memory> allocate(int64_t) override { return nullptr; }
  int64_t pool_limit() const override { return 0; }
  void dispatch(const std::shared_ptr<Pipeline>&, std::span<const Range>,
                std::span<const uint32_t>) override {}
  void clear(const Range&) override {}
  void copy(const Range&, const Range&) override {}
  std::shared_ptr<Readback> read_later(const Range&) override { return nullptr; }
  void write(const std::byte*, const Range&) override {}
  void read(const Range&, std::byte*) override {}
  void finish() override {}
  void check_usable() override {}
};

// Has room for one buffer. Queued work holds each until `finish`.
class CrampedDriver final : public IdleDriver {
 public:
  std::shared_ptr<Memory> allocate(int64_t bytes) override {
    if (!only_.expired()) return nullptr;
    queued_ = std::make_shared<Memory>(bytes);
    only_ = queued_;
    return queued_;
  }
  int64_t pool_limit() const override { return 1 << 20; }
  void finish() override { queued_.reset(); }

 private:
  std::weak_ptr<Memory> only_;
  std::shared_ptr<Memory> queued_;
};

TEST(FullDeviceTest, EmptiesThePoolAndWaitsBeforeItRefuses) {
  Runtime runtime("cramped", Capabilities(), std::make_unique<CrampedDriver>());
  runtime.allocate(1024);  // Goes to the pool at once.
  const BufferRef held = runtime.allocate(4096);
  EXPECT_EQ(held->bytes(), 4096);
  EXPECT_THROW(runtime.allocate(16), MemoryError);
}

TEST(ShaderCacheTest, LeastRecentlyUsedOf4096Goes) {
  Runtime runtime("idle", Capabilities(), std::make_unique<IdleDriver>());
  const Shader shader = build({1, {}, {}}, [] {});
  for (int i = 0; i < 4096; ++i) runtime.compile(std::to_string(i), shader);
  const std::weak_ptr<Pipeline> first = runtime.find("0");

  runtime.compile("4096", shader);
  EXPECT_EQ(runtime.find("1"), nullptr);
  for (int i = 2; i <= 4096; ++i) ASSERT_NE(runtime.find(std::to_string(i)), nullptr) << i;
  EXPECT_FALSE(first.expired());

  runtime.compile("1", shader);
  EXPECT_TRUE(first.expired());
}

TEST(DispatchTest, RefusesMoreParametersThanAShaderCanRead) {
  Runtime runtime("idle", Capabilities(), std::make_unique<IdleDriver>());
  const auto run = [&](int words) {
    Dispatch dispatch(runtime, "table");
    dispatch.table(std::vector<int64_t>(words - 2));  // After the group count and its own start.
    dispatch.run(1, [] {});
  };
  EXPECT_NO_THROW(run(kParameterWords));
  EXPECT_THROW(run(kParameterWords + 1), ValueError);
}

}  // namespace
}  // namespace weft::detail::gpu
