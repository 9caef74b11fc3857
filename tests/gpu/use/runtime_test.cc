#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/kernels/dispatch.h"
#include "weft/gpu/runtime/routine.h"
#include "weft/gpu/spirv/spirv.h"
#include "weft/tests/gpu/use/idle_driver.h"

namespace weft::detail::gpu {
namespace {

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

// Notes each request for memory, and each dispatch.
class RecordingDriver final : public IdleDriver {
 public:
  using Piece = std::array<int64_t, 3>;  // The work, the first group, and the count of groups.

  std::shared_ptr<Memory> allocate(int64_t bytes) override {
    return std::make_shared<Memory>(requests.emplace_back(bytes));
  }
  void dispatch(const std::shared_ptr<Pipeline>&, std::span<const Range>,
                std::span<const uint32_t> parameters) override {
    pieces.back() = {pieces.back()[0], parameters[1], parameters[0]};
  }
  void expect_work(int64_t work) override { pieces.push_back({work}); }

  std::vector<int64_t> requests;
  std::vector<Piece> pieces;
};

TEST(PoolTest, RoundsNoRequestPastTheLargestBuffer) {
  constexpr int64_t kLargest = (int64_t{4} << 30) - 16;
  Runtime runtime("large", {.buffer_bytes = kLargest}, std::make_unique<RecordingDriver>());
  runtime.allocate(kLargest - 1000);
  runtime.allocate(1000);
  EXPECT_EQ(static_cast<RecordingDriver&>(runtime.driver()).requests,
            (std::vector<int64_t>{kLargest, 1024}));
}

TEST(DispatchTest, IsCutByItsWork) {
  Runtime runtime("slow", {.most_work = 1000}, std::make_unique<RecordingDriver>());
  const auto run = [&](int groups, double work) {
    CommandList list(runtime, {});
    Dispatch dispatch(list, "work");
    dispatch.add_work(work);
    dispatch.run(groups, [] {});
    Routine(list, 0).run({});
  };
  run(4, 400);
  run(25, 2500);
  run(2, 6000);
  const std::vector<RecordingDriver::Piece> expected = {{400, 0, 4},  {900, 0, 9},  {900, 9, 9},
                                                        {700, 18, 7}, {3000, 0, 1}, {3000, 1, 1}};
  EXPECT_EQ(static_cast<RecordingDriver&>(runtime.driver()).pieces, expected);
}

TEST(SpirvTest, AsksForRoundingToEvenAndForEachOperationToRoundAlone) {
  const Shader shader = build({1, {{MemoryInfo::Kind::kOutput}}, {}}, [] {
    const Value x = bitcast(parameter(0), Type::kF32);
    store(MemoryId{0}, 0, bitcast(multiply_add(x, x, x) + x, Type::kU32));
  });
  // Of the instructions whose second operand is `operand`, by the numbers in the specification.
  const auto count = [&](const Capabilities& capabilities, uint32_t opcode, uint32_t operand) {
    const std::vector<uint32_t> words = to_spirv(shader, capabilities);
    int found = 0;
    for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
      found += (words[at] & 0xffff) == opcode && words[at + 2] == operand ? 1 : 0;
    }
    return found;
  };
  constexpr uint32_t kDecorate = 71, kNoContraction = 42, kExecutionMode = 16, kRte = 4462;
  EXPECT_EQ(count({}, kDecorate, kNoContraction), 2);
  EXPECT_EQ(count({}, kExecutionMode, kRte), 0);
  EXPECT_EQ(count({.rounds_to_even32 = true}, kExecutionMode, kRte), 1);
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
    CommandList list(runtime, {});
    Dispatch dispatch(list, "table");
    dispatch.table(
        std::vector<int64_t>(words - 3));  // After the groups' count and first, and its start.
    dispatch.run(1, [] {});
  };
  EXPECT_NO_THROW(run(kParameterWords));
  EXPECT_THROW(run(kParameterWords + 1), ValueError);
}

}  // namespace
}  // namespace weft::detail::gpu
