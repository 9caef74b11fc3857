#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "weft/array/array.h"
#include "weft/gpu/backend.h"
#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu {
namespace {

using Words = std::vector<uint32_t>;

Runtime& runtime() { return static_cast<GpuBackend&>(backend_of(Device::gpu())).runtime(); }
Driver& driver() { return runtime().driver(); }

Range allocate(int64_t words) {
  return {driver().allocate(ceil_divide(words, 4) * 16), 0, words * 4};
}

Range upload(const Words& words) {
  Range range = allocate(std::ssize(words));
  driver().write(reinterpret_cast<const std::byte*>(words.data()), range);
  return range;
}

Words download(const Range& range) {
  Words words(range.bytes / 4);
  driver().read(range, reinterpret_cast<std::byte*>(words.data()));
  return words;
}

Words counting(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

// to = 3 * from + addend, with a group for each word and the addend in the last parameter.
void triple_and_add(const Range& from, const Range& to, uint32_t addend, uint32_t parameters = 3) {
  static const std::shared_ptr<Pipeline> pipeline = [] {
    using Kind = MemoryInfo::Kind;
    const Shader shader = build({1, {{Kind::kOutput}, {Kind::kInput}}, {}}, [] {
      store(MemoryId{0}, group(), load(MemoryId{1}, group()) * 3 + parameter(parameter(1)));
    });
    return runtime().compile("triple_and_add", shader);
  }();
  Words words(parameters);
  words[0] = to.bytes / 4;
  words[1] = parameters - 1;
  words.back() = addend;
  driver().dispatch(pipeline, std::array{to, from}, words);
}

// Runs random commands on a few buffers, and the same on the host.
void check_random_commands(uint32_t seed, int steps) {
  std::mt19937 random(seed);
  std::vector<Words> expected(5, counting(64));
  std::vector<Range> buffers;
  buffers.reserve(expected.size());
  for (const Words& words : expected) buffers.push_back(upload(words));
  std::vector<std::pair<std::shared_ptr<Readback>, Words>> snapshots;
  for (int step = 0; step < steps; ++step) {
    const size_t from = random() % 5;
    const size_t to = (from + 1 + random() % 4) % 5;
    const uint32_t number = random();
    if (number % 16 == 0) {
      driver().clear(buffers[to]);
      expected[to].assign(64, 0);
    } else if (number % 16 == 1) {
      driver().copy(buffers[from], buffers[to]);
      expected[to] = expected[from];
    } else if (number % 16 == 2) {
      buffers[to] = upload(expected[to] = Words(64, number));  // Frees one that may be in use.
    } else if (number % 16 == 3) {
      snapshots.emplace_back(driver().read_later(buffers[from]), expected[from]);
    } else {
      triple_and_add(buffers[from], buffers[to], number, 3 + random() % 200);
      for (int i = 0; i < 64; ++i) expected[to][i] = expected[from][i] * 3 + number;
    }
  }
  for (size_t i = 0; i < buffers.size(); ++i) EXPECT_EQ(download(buffers[i]), expected[i]);
  for (const auto& [readback, words] : snapshots) {
    EXPECT_TRUE(readback->ready());
    EXPECT_THAT(readback->bytes(), testing::ElementsAreArray(std::as_bytes(std::span(words))));
  }
}

TEST(DriverTest, CommandsTakeEffectInOrderAcrossManyBatches) { check_random_commands(1, 1500); }

TEST(DriverTest, ThreadsShareOneQueue) {
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (uint32_t seed = 0; seed < 6; ++seed) {
    threads.emplace_back([seed] {
      for (uint32_t round = 0; round < 8; ++round) check_random_commands(seed * 8 + round, 40);
    });
  }
}

TEST(DriverTest, TransfersOfManyChunksArriveWhole) {
  const Words words = counting((21 << 18) + 3);
  EXPECT_TRUE(download(upload(words)) == words);
}

TEST(DriverTest, ReadsStartAndEndAtAnyByte) {
  const Range range = upload({0x03020100, 0x07060504, 0x0b0a0908});
  std::array<uint8_t, 7> bytes = {};
  driver().read({range.memory, 3, 6}, reinterpret_cast<std::byte*>(bytes.data()));
  EXPECT_THAT(bytes, testing::ElementsAre(3, 4, 5, 6, 7, 8, 0));
}

TEST(DriverTest, GroupsGoOnPastOneRow) {
  const Words words = counting(2 * kGroupsInRow + 5);
  const Range result = allocate(std::ssize(words));
  triple_and_add(upload(words), result, 7);
  Words expected = words;
  for (uint32_t& word : expected) word = word * 3 + 7;
  EXPECT_TRUE(download(result) == expected);
}

// The buffer poses as the end of one that starts 12 GiB earlier.
TEST(DriverTest, AnAddressReachesPastFourGibibytes) {
  const Range words = upload(counting(8));
  ASSERT_EQ(words.memory->address != 0, runtime().capabilities().has_addresses);
  if (words.memory->address == 0) return;
  const Shader shader = build({1, {{.kind = MemoryInfo::Kind::kOutput, .address = 1}}, {}}, [] {
    const Values quad = load_words(MemoryId{0}, parameter(3), 4);
    store(MemoryId{0}, parameter(3) + 4, quad[3] + 100);
  });
  constexpr uint32_t kIndex = 3U << 30;
  const uint64_t start = words.memory->address - uint64_t{kIndex} * 4;
  driver().dispatch(
      runtime().compile("far", shader), {&words, 1},
      Words{1, static_cast<uint32_t>(start), static_cast<uint32_t>(start >> 32), kIndex});
  EXPECT_EQ(download(words), (Words{0, 1, 2, 3, 103, 5, 6, 7}));
}

TEST(DriverTest, EveryParameterReachesTheShader) {
  const Range one = upload({1});
  const Range result = allocate(1);
  for (uint32_t addend = 0; addend < 40; ++addend) {
    triple_and_add(one, result, addend, kParameterWords);
    EXPECT_EQ(download(result), Words{3 + addend});
  }
}

TEST(DriverTest, ReadbackSubmitsTheWorkThatItWaitsFor) {
  driver().finish();
  const std::shared_ptr<Readback> readback = driver().read_later(upload({42}));
  EXPECT_FALSE(readback->ready());
  EXPECT_EQ(readback->bytes()[0], std::byte{42});
  EXPECT_TRUE(readback->ready());
}

TEST(DriverTest, MoreThanTheDeviceHoldsIsNull) {
  EXPECT_EQ(driver().allocate(int64_t{1} << 46), nullptr);
  EXPECT_EQ(download(upload({5})), Words{5});
}

}  // namespace
}  // namespace weft::detail::gpu
