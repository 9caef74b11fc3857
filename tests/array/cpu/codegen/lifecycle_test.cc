// When code is generated, and what it may do to the process.

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

#include "weft/array/cpu/codegen/code_cache.h"
#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/cpu/codegen/policy.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

namespace codegen = detail::cpu::codegen;
using codegen::Policy;

Array ramp(const Shape& shape) {
  Array values = (arange(detail::element_count(shape)) % 7).astype(float32).reshape(shape);
  eval(values);
  return values;
}

int64_t generated_by(const std::function<void()>& work) {
  const int64_t before = stats().generated_kernels;
  work();
  return stats().generated_kernels - before;
}

// A program of its own for each `variant` under 1024, checked against the same steps on one number.
bool computes(int variant, int64_t size = 9001) {
  const auto steps = [variant](auto x) {
    for (int bit = 0; bit < 10; ++bit) x = (variant >> bit & 1) != 0 ? x * 2 - 1 : x + 3;
    return x;
  };
  const Array result = steps(ramp({size}));
  return result(size - 1).item<float>() == steps(static_cast<float>((size - 1) % 7));
}

class GenerationTest : public ::testing::Test {
 protected:
  void TearDown() override { codegen::set_policy(Policy::kWhenEarned); }

  // Zero on a processor without AVX2.
  const int64_t one_ = codegen::native_target() ? 1 : 0;
};

TEST_F(GenerationTest, SmallWorkEarnsCodeOnlyByRepeating) {
  const Array x = ramp({20'000});
  const auto once = [&] { eval(sqrt(x * x + 1) - x * 3); };
  EXPECT_EQ(generated_by(once), 0);
  const auto often = [&] {
    for (int i = 0; i < 300; ++i) once();
  };
  EXPECT_EQ(generated_by(often), one_);
  EXPECT_EQ(generated_by(often), 0);
}

TEST_F(GenerationTest, LargeWorkEarnsCodeAtOnce) {
  const ScopedContext scope({.threads = 1});
  const Array x = ramp({2'000'000});
  EXPECT_EQ(generated_by([&] { eval(abs(x * x - 2) * x + 3); }), one_);
}

TEST_F(GenerationTest, AnotherSizeGeneratesNothing) {
  const std::function<Array(int64_t)> programs[] = {
      [](int64_t n) { return tanh(ramp({n, 70}) * 2) + ramp({n, 1}); },
      [](int64_t n) { return sum(square(ramp({90, n}) - 1), 1); },
      [](int64_t n) { return amax(ramp({20, 3 * n}) * 3, 0); },
      [](int64_t n) { return ramp({n})((ramp({100 * n}) * 2).astype(int32)); },
      [](int64_t n) {
        const Array u = ramp({n, n + 50});
        return roll(u, 1, 0) + roll(u, -1, 1) - 2 * u;
      },
      [](int64_t n) {
        const Array x = ramp({30 * n, 3});
        return x / sqrt(sum(x * x, 1, {.keepdims = true}) + 1);
      },
      [](int64_t n) {
        return fori_loop(0, n, [](const Array&, const Array& x) { return cos(x) * x; }, ramp({5}));
      }};
  codegen::set_policy(Policy::kAlways);
  for (int i = 0; const auto& program : programs) {
    SCOPED_TRACE(i++);
    EXPECT_GE(generated_by([&] { eval(program(301)); }), one_);
    EXPECT_EQ(generated_by([&] { eval(program(455)); }), 0);
  }
}

TEST_F(GenerationTest, AnotherLengthOfAnUnrolledAxisDoes) {
  const auto lengths = [](const Array& x) { eval(sum(exp2(x) * x, 1)); };
  const Array three = ramp({9000, 3});
  const Array five = ramp({9000, 5});
  codegen::set_policy(Policy::kAlways);
  EXPECT_EQ(generated_by([&] { lengths(three); }), one_);
  EXPECT_EQ(generated_by([&] { lengths(five); }), one_);
}

TEST_F(GenerationTest, ASmallLoopIsAFewKernels) {
  const Array turn = array({{0.0, -1.0}, {1.0, 0.0}});
  const auto step = [&](const Array&, const Array& x) { return matmul(turn, x) + sum(x) * 0; };
  reset_stats();
  EXPECT_THAT(fori_loop(0, 10'001, step, array({3.0, 4.0})), IsArray(array({-4.0, 3.0})));
  if (one_ == 1) EXPECT_LT(stats().kernels, 20);
}

TEST_F(GenerationTest, ABadIndexIsNamed) {
  codegen::set_policy(Policy::kAlways);
  Array indices = zeros(20'000, int32);
  indices.at(12'345) = 77;
  EXPECT_THAT([&] { return ramp({10})(indices); },
              ::testing::ThrowsMessage<IndexError>(::testing::HasSubstr("77")));
  const auto step = [x = ramp({10})](const Array& i, const Array& total) { return total + x(i); };
  EXPECT_THAT([&] { return fori_loop(0, 12, step, zeros({})); },
              ::testing::ThrowsMessage<IndexError>(::testing::HasSubstr("index 10")));
}

TEST_F(GenerationTest, TheCallersRoundingModeChangesNoBit) {
  const Array small = ramp({7}) / 7;
  const Array field = ramp({400, 500}) / 7;
  eval(field);
  const auto loop = [&] {
    return fori_loop(0, 5, [](const Array&, const Array& x) { return exp2(-x); }, small);
  };
  const auto stencil = [&] {
    Array u = field;
    for (int step = 0; step < 3; ++step) u = exp2(roll(u, 1, 0) - u);
    eval(u);
    return u;
  };
  codegen::set_policy(Policy::kAlways);
  std::fesetround(FE_DOWNWARD);
  const Array generated[] = {loop(), stencil()};
  std::fesetround(FE_TONEAREST);
  codegen::set_policy(Policy::kNever);
  EXPECT_THAT(generated[0], HasBitsOf(loop()));
  EXPECT_THAT(generated[1], HasBitsOf(stencil()));
}

TEST_F(GenerationTest, ALoopHandsWholeStringsToANestedOne) {
  const Array letters = (arange(6) + 'a').astype(uint8);
  const Array words = tile(letters, 6).view("S12");
  const auto outer = [&](const Array& i, const Array& total) {
    const Array turned = concatenate({words(slice(1, none)), words(slice(1))});
    const Array chosen = where(sort(arange(3) + i) > 0, turned, words);
    const auto inner = [](const Array&, const Array& text) { return flip(text); };
    return std::pair(total + 1, fori_loop(0, 2, inner, chosen));
  };
  codegen::set_policy(Policy::kAlways);
  const auto step = [&](const Array& total, const Array& i) { return outer(i, total); };
  const Array texts = scan(step, zeros({}), arange(4)).second;
  EXPECT_THAT(texts.view(uint8).reshape(-1), IsArray(tile(letters, 24)));
}

int count_mappings() {
  std::ifstream maps("/proc/self/maps");
  return static_cast<int>(std::count(std::istreambuf_iterator<char>(maps), {}, '\n'));
}

TEST_F(GenerationTest, HundredThousandKernelsHoldBoundedMemory) {
  if (one_ == 0) return;
  const int64_t bytes_before = stats().code_bytes;
  const int mappings_before = count_mappings();
  const int64_t generated = generated_by([] {
    for (int i = 0; i < 100'000; ++i) {
      codegen::Builder builder(*codegen::native_target());
      builder.store(codegen::Op::kStoreOne, builder.integer(codegen::Type::kInt32, i), 4,
                    {builder.frame()});
      const auto code = codegen::code_for(std::move(builder).finish().program, "store");
      codegen::Frame frame;
      ASSERT_TRUE(code->entry()(&frame));
      ASSERT_EQ(std::memcmp(frame.slots[0], &i, sizeof i), 0);
    }
  });
  EXPECT_EQ(generated, 100'000);
  EXPECT_LE(stats().code_bytes, bytes_before + codegen::kCodeCacheBytes);
  EXPECT_LE(count_mappings(), mappings_before + codegen::kCodeCacheBytes / 4096);
}

TEST_F(GenerationTest, ThreadsGenerateAtOnceAndAChildGoesOn) {
  codegen::set_policy(Policy::kAlways);
  std::atomic<int> wrong = 0;
  const int64_t generated = generated_by([&] {
    std::vector<std::jthread> threads(4);
    for (int i = 0; std::jthread& thread : threads) {
      // Two threads ask for each program.
      thread = std::jthread([&, first = i++ / 2 * 100] {
        for (int variant = first; variant < first + 100; ++variant)
          wrong += computes(variant) ? 0 : 1;
      });
    }
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_GE(generated, 200 * one_);

  std::jthread busy([](const std::stop_token& token) {
    const auto target = codegen::native_target();
    for (int i = 0; target && !token.stop_requested(); ++i) {
      codegen::Builder builder(*target);
      builder.store(codegen::Op::kStoreOne, builder.integer(codegen::Type::kInt64, i), 8,
                    {builder.frame()});
      codegen::code_for(std::move(builder).finish().program, "store");
    }
  });
  // A sanitizer's allocator may be locked in the child of a busy process.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  busy = {};
#endif
  for (int variant = 300; variant < 310; ++variant) {
    const pid_t child = fork();
    if (child == 0) {
      bool right = false;
      _exit(generated_by([&] { right = computes(variant) && computes(0); }) >= one_ && right ? 0
                                                                                             : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
}

// From now on, this process's mmap and mprotect get `verdict` if they ask for all of `protection`.
void restrict_pages(uint32_t protection, uint32_t verdict) {
  sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
                          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                          BPF_STMT(BPF_ALU | BPF_AND | BPF_K, protection),
                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, protection, 0, 1),
                          BPF_STMT(BPF_RET | BPF_K, verdict),
                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {std::size(filter), filter};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    _exit(2);
  }
}

// Runs `is_right` in a new process, which has yet to use weft.
void expect_in_new_process(const std::function<bool()>& is_right) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(_exit(is_right() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

// A large map, short rows and a loop, each of which earns its code.
bool computes_all_kinds() {
  const ScopedContext scope({.threads = 1});
  const auto step = [](const Array&, const Array& x) { return x + 2; };
  return computes(777, 1'000'001) && sum(ramp({700'000, 3}) * 2, 1)(-1).item<float>() == 30 &&
         fori_loop(0, 20'000, step, ramp({3}))(2).item<float>() == 40'002;
}

TEST_F(GenerationTest, NoPageIsWritableAndExecutable) {
  expect_in_new_process([&] {
    restrict_pages(PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS);
    return computes_all_kinds() && stats().generated_kernels >= 3 * one_;
  });
}

TEST_F(GenerationTest, TheInterpreterRunsWhereExecutableMemoryIsRefused) {
  expect_in_new_process([] {
    restrict_pages(PROT_EXEC, SECCOMP_RET_ERRNO | EACCES);
    return computes_all_kinds() && stats().generated_kernels == 0;
  });
}

TEST_F(GenerationTest, TheEnvironmentTurnsItOff) {
  expect_in_new_process([] {
    setenv("WEFT_CODEGEN", "0", 1);
    return computes_all_kinds() && stats().generated_kernels == 0;
  });
}

TEST_F(GenerationTest, AMalformedSettingIsAnError) {
  expect_in_new_process([] {
    setenv("WEFT_CODEGEN", "off", 1);
    return ::testing::Value(
        [] { ramp({3}); },
        ::testing::ThrowsMessage<ValueError>(::testing::HasSubstr("WEFT_CODEGEN must be 0, 1")));
  });
}

TEST_F(GenerationTest, PerfIsToldTheNamesOnRequest) {
  const std::filesystem::path path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  std::filesystem::remove(path);
  const Array x = ramp({9001});
  codegen::set_policy(Policy::kAlways);
  eval(arctan(x) * x);
  EXPECT_FALSE(std::filesystem::exists(path));
  setenv("WEFT_PERF_MAP", "1", 1);
  eval(cbrt(x) - x);
  unsetenv("WEFT_PERF_MAP");
  std::string line;
  std::getline(std::ifstream(path), line);
  std::filesystem::remove(path);
  if (one_ == 1)
    EXPECT_THAT(line, ::testing::MatchesRegex("[0-9a-f]+ [0-9a-f]+ weft::map cbrt subtract"));
}

}  // namespace
}  // namespace weft::testing
