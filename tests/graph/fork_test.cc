// The child of a fork goes on with what other threads of its parent were using.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <future>
#include <thread>

#include "weft/array/state.h"
#include "weft/graph/jit.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/math/reduce.h"

namespace weft {
namespace {

bool holds_in_a_child(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // Ends a hang.
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

void expect_children_repeat(const std::function<bool()>& work) {
  const auto repeat = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(work());
  };
  const std::jthread threads[] = {std::jthread(repeat), std::jthread(repeat)};
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(holds_in_a_child(work));
}

// As the first test, it also forks while weft makes its globals.
TEST(ForkTest, WhileOtherThreadsDraw) {
  expect_children_repeat([] { return max(rand(100)).item<float>() < 1; });
}

TEST(ForkTest, WhileOtherThreadsTrace) {
  expect_children_repeat([] {
    return jit([](const Array& x) { return max(x + rand(3)); })(ones(3)).item<float>() >= 1;
  });
}

TEST(ForkTest, WhileOtherThreadsRunAPlanThatWritesStates) {
  detail::State up(zeros({}, int32));
  detail::State down(zeros({}, int32));
  const auto step = jit([&](const Array& x) {
    up.set(up.get() + x);
    down.set(down.get() - x);
    return up.get() + down.get();
  });
  expect_children_repeat([&] { return step(array(1)).item<int>() == 0; });
}

TEST(ForkTest, FromInsideATraceForWhichAnotherThreadWaits) {
  std::future<Array> drawn;
  jit([&](const Array& x) {
    const Array noise = rand(3);
    drawn = std::async(std::launch::async, [] { return rand(3); });
    EXPECT_TRUE(holds_in_a_child([] { return rand(5).size() == 5; }));
    return x + noise;
  })(ones(3));
  EXPECT_LT(max(drawn.get()).item<float>(), 1);
}

}  // namespace
}  // namespace weft
