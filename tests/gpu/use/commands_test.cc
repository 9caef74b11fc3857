// The commands that programs become on a device that only takes notes, and so can be any card.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weft/gpu/backend.h"
#include "weft/gpu/spirv/spirv.h"
#include "weft/tests/gpu/use/idle_driver.h"
#include "weft/weft.h"

namespace np = weft;

namespace weft::detail::gpu {
namespace {

using ::testing::ElementsAre;

constexpr int64_t kGibibyte = int64_t{1} << 30;

// Like a recent discrete card.
constexpr Capabilities kCard = {.threads = 256,
                                .shared_bytes = 48 << 10,
                                .bindings = 32,
                                .binding_bytes = 4 * kGibibyte - 16,
                                .has_addresses = true,
                                .buffer_bytes = 16 * kGibibyte,
                                .subgroup_size = 32,
                                .float16_matrices = MatrixShape{16, 16, 16},
                                .bfloat16_matrices = MatrixShape{16, 8, 16, /*is_bfloat16=*/true},
                                .int64 = true,
                                .float64 = true,
                                .keeps_special_values = true,
                                .may_regroup = false,
                                .most_work = int64_t{1} << 38};

// By the Khronos validator.
bool is_valid(const std::vector<uint32_t>& words) {
  const std::string path = ::testing::TempDir() + "shader.spv";
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(words.data()), std::ssize(words) * 4);
  const char* const command[] = {std::getenv("SPIRV_VAL"), "--target-env", "vulkan1.3",
                                 path.c_str(), nullptr};
  pid_t child = 0;
  int status = -1;
  return posix_spawn(&child, command[0], nullptr, nullptr, const_cast<char**>(command), environ) ==
             0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

struct Notes {
  std::vector<Shader> shaders;
  std::vector<std::vector<const Memory*>> dispatches;
  std::vector<std::vector<bool>> recordings;  // Whether each dispatch waits.
  int replays = 0;
};

class NotingDriver final : public IdleDriver {
 public:
  explicit NotingDriver(Notes& notes) : notes_(notes) {}

  std::shared_ptr<Memory> allocate(int64_t bytes) override {
    auto memory = std::make_shared<Memory>(bytes);
    memory->address = std::exchange(next_address_, next_address_ + bytes);
    return memory;
  }
  std::shared_ptr<Pipeline> compile(const Shader& shader) override {
    notes_.shaders.push_back(shader);
    return IdleDriver::compile(shader);
  }
  void dispatch(const std::shared_ptr<Pipeline>&, std::span<const Range> buffers,
                std::span<const uint32_t>) override {
    std::vector<const Memory*>& used = notes_.dispatches.emplace_back();
    for (const Range& range : buffers) used.push_back(range.memory.get());
  }
  std::unique_ptr<Recording> record(std::span<const RecordedDispatch> dispatches) override {
    std::vector<bool>& waits = notes_.recordings.emplace_back();
    for (const RecordedDispatch& dispatch : dispatches) waits.push_back(dispatch.waits);
    return std::make_unique<Recording>();
  }
  void replay(const Recording&, std::span<const uint32_t>, int64_t) override { ++notes_.replays; }

 private:
  Notes& notes_;
  uint64_t next_address_ = 256;
};

class CommandsTest : public ::testing::Test {
 protected:
  static Array stored(const Shape& shape, DType dtype = float32) {
    Array x = np::ones(shape, dtype);
    np::eval(x);
    return x;
  }

  // How many dispatches of `function(x)` use the memory of `x`.
  int64_t reads_of(const Array& x, const std::function<Array(const Array&)>& function) {
    notes_.dispatches.clear();
    np::eval(function(x));
    const Memory* memory = on_device(*node_of(x)->buffer()).range().memory.get();
    return std::ranges::count_if(
        notes_.dispatches, [&](const auto& used) { return std::ranges::count(used, memory) > 0; });
  }

  // Three calls: the first, the one that records, and a replay.
  template <class Function, class... Arguments>
  void replay(const Function& function, const Arguments&... arguments) {
    const auto planned = np::jit(function);
    for (int call = 0; call < 3; ++call) planned(arguments...);
  }

  Notes notes_;
  const ScopedContext scope_{{.device = Device(GpuBackend::make("Noting", "noting", kCard, [this] {
                                return std::make_unique<NotingDriver>(notes_);
                              }))}};
};

TEST_F(CommandsTest, ArgmaxReadsItsInputOnce) {
  for (const Shape& shape : {Shape{1, 1 << 26}, Shape{5000, 5000}}) {
    EXPECT_EQ(reads_of(stored(shape), [](const Array& x) { return np::argmax(x, 1); }), 1);
    EXPECT_EQ(reads_of(stored(shape), [](const Array& x) { return np::argmax(x); }), 1);
  }
}

// One read of a long series would need a group to wait for those before it.
TEST_F(CommandsTest, AScanReadsItsInputTwiceOnlyIfItsSeriesAreLongAndFew) {
  const auto along_rows = [](const Array& x) { return np::cumsum(x, 1); };
  EXPECT_EQ(reads_of(stored({1, 8000}), along_rows), 1);
  EXPECT_EQ(reads_of(stored({4000, 100'000}), along_rows), 1);
  EXPECT_EQ(reads_of(stored({1, 1 << 26}), along_rows), 2);
}

TEST_F(CommandsTest, ShortRowsAreSortedInOneDispatchAndLongOnesByBytes) {
  const auto dispatches = [&](const Array& x) {
    notes_.dispatches.clear();
    np::eval(np::sort(x));
    return notes_.dispatches.size();
  };
  EXPECT_EQ(dispatches(stored({1000, 4096})), 1);
  // Each round counts, scans in three steps, and moves.
  EXPECT_EQ(dispatches(stored({1 << 20})), 4 * 5);
  EXPECT_EQ(dispatches(stored({1 << 22})), 4 * 5);
  EXPECT_EQ(dispatches(stored({1 << 22}, int16)), 2 * 5);
}

TEST_F(CommandsTest, ALongAxisIsNotUnrolled) {
  np::eval(np::sum(np::full({900}, 0.1, float32)));
  notes_.shaders.clear();
  for (const int64_t length : {1024, 2000, 4001})
    np::eval(np::sum(np::full({length}, 0.1, float32)));
  EXPECT_EQ(notes_.shaders.size(), 0);
}

TEST_F(CommandsTest, ARecordedDispatchWaitsOnlyForWhatItDependsOn) {
  const auto program = [](const Array& a, const Array& b) {
    return np::matmul(np::cumsum(a, 0), np::cumsum(b, 1));
  };
  replay(program, stored({20, 30}), stored({30, 40}));
  EXPECT_THAT(notes_.recordings, ElementsAre(ElementsAre(false, false, true)));
  EXPECT_EQ(notes_.replays, 2);
}

TEST_F(CommandsTest, ARecordedDispatchWaitsBeforeItReusesMemory) {
  const auto program = [](const Array& a, const Array& b) {
    return std::pair(np::matmul(np::sin(a), a), np::matmul(np::cos(b), b));
  };
  const Array a = stored({20, 20});
  const Array b = stored({20, 20});
  reset_stats();
  replay(program, a, b);
  EXPECT_THAT(notes_.recordings, ElementsAre(ElementsAre(false, true, true, true)));
  EXPECT_EQ(stats().allocated_bytes, 3 * (2 + 1) * 20 * 20 * 4);  // Two results, and one slab.
}

TEST_F(CommandsTest, APlanIsRecordedInBatchesOfBoundedWork) {
  const auto cubed = [](const Array& a) { return np::matmul(np::matmul(a, a), a); };
  replay(cubed, stored({6000, 6000}));
  EXPECT_THAT(notes_.recordings, ElementsAre(ElementsAre(false), ElementsAre(true)));
}

TEST_F(CommandsTest, AnArrayMayPassFourGibibytesButNotTwoToThe32Elements) {
  EXPECT_NO_THROW(np::eval(stored({3 << 29}) + 1));
  const Array words = stored({3 << 29}, uint32);
  EXPECT_THAT([&] { np::eval(words.view(uint8)(slice(none, none, 1 << 20)) + 1); },
              ::testing::Throws<ValueError>());
}

TEST_F(CommandsTest, ProductsOfEitherHalfFloatAreValidShadersOnTheDevicesMatrices) {
  for (const auto& [dtype, rows] : std::vector<std::pair<DType, int64_t>>{
           {float16, 300}, {float16, 3000}, {bfloat16, 300}, {bfloat16, 3000}}) {
    const Array a = stored({rows, 200}, dtype);
    const Array bias = stored({rows}, dtype);
    notes_.shaders.clear();
    np::eval(np::tanh(np::matmul(a, a.T()) + bias));
    ASSERT_EQ(notes_.shaders.size(), 1);
    const Shader& shader = notes_.shaders[0];
    EXPECT_EQ(shader.matrices.n, dtype == bfloat16 ? 8 : 16);
    EXPECT_EQ(shader.matrices.is_bfloat16, dtype == bfloat16);

    EXPECT_TRUE(is_valid(to_spirv(shader, kCard)));
  }
}

}  // namespace
}  // namespace weft::detail::gpu
