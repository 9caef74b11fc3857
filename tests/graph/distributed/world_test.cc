// Every rank runs these. Without `mpirun` that is one; ranks_test.py starts more.

#include "weft/graph/distributed/world.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iostream>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

using distributed::Op;
using distributed::World;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class WorldTest : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    world = std::make_unique<World>();
    std::cout << "rank " + std::to_string(world->rank()) + " of " + std::to_string(world->size())
              << '\n';
  }
  static void TearDownTestSuite() {
    world.reset();
    EXPECT_THAT([] { World(); }, ThrowsMessage<ValueError>(HasSubstr("only once")));
  }

  // What `make(rank)` gives on each rank, worked out here alone.
  template <class Make>
  static Array of_all_ranks(const Make& make) {
    std::vector<Array> all(world->size());
    for (int rank = 0; rank < world->size(); ++rank) all[rank] = make(rank);
    return stack(all);
  }

  static inline std::unique_ptr<World> world;
};

TEST_F(WorldTest, ReducesNumbers) {
  const int size = world->size();
  const int mine = world->rank() + 1;
  EXPECT_EQ(world->all_reduce(mine).item<int>(), size * (size + 1) / 2);
  EXPECT_EQ(world->all_reduce(2, Op::prod).item<int>(), 1 << size);
  EXPECT_EQ(world->all_reduce(mine, Op::min).item<int>(), 1);
  EXPECT_EQ(world->all_reduce(mine, Op::max).item<int>(), size);
}

TEST_F(WorldTest, MovesEveryDtypeAndShape) {
  for (const DType dtype : {bool_, int8, uint16, int64, float16, bfloat16, float32, float64}) {
    for (const Shape& shape : {Shape(), Shape{0}, Shape{1}, Shape{3, 0}, Shape{5, 7}}) {
      const auto make = [&](int rank) {
        return random::Generator(rank).integers(0, 9, shape).astype(dtype).T();
      };
      const Array all = of_all_ranks(make);
      const Array mine = make(world->rank());
      EXPECT_THAT(world->all_gather(mine), IsArray(all));
      EXPECT_THAT(world->all_reduce(mine), IsArray(sum(all, 0).astype(dtype)));
      EXPECT_THAT(world->all_reduce(mine, Op::min), IsArray(amin(all, 0)));
      EXPECT_THAT(world->broadcast(mine, world->size() - 1), IsArray(all(-1)));
    }
  }
}

TEST_F(WorldTest, AddsInRankOrder) {
  const auto make = [](int rank) {
    return random::Generator(rank).normal({1001}) * (1 << 5 * rank);
  };
  Array expected = make(0);
  for (int rank = 1; rank < world->size(); ++rank) expected = expected + make(rank);
  EXPECT_THAT(world->all_reduce(make(world->rank())), HasBitsOf(expected));
}

TEST_F(WorldTest, SendsLongArraysInPieces) {
  const Array counts = arange(9'000'001, int64);
  const Array mine = counts + world->rank();
  const int size = world->size();
  EXPECT_TRUE(array_equal(world->all_reduce(mine), counts * size + size * (size - 1) / 2));
  EXPECT_TRUE(array_equal(world->broadcast(mine), counts));
}

TEST_F(WorldTest, CommunicatesAtEachCallOfAPlan) {
  const auto doubled = jit([](const Array& x) { return world->all_reduce(x * 2, Op::max); });
  for (int call = 0; call < 3; ++call) {
    EXPECT_THAT(doubled(full(4, call + world->rank())),
                IsArray(full(4, 2 * (call + world->size() - 1))));
  }
}

TEST_F(WorldTest, APlanCommunicatesAlsoWhatIsConstantOnOneRank) {
  const auto total =
      jit([](const Array& x) { return world->all_reduce(world->rank() == 0 ? array(1) : x); });
  for (int call = 0; call < 3; ++call) {
    EXPECT_EQ(total(array(call)).item<int>(), 1 + call * (world->size() - 1));
  }
}

TEST_F(WorldTest, APlanKeepsEveryCallInOrder) {
  const auto function = jit([](const Array& x) {
    const Array first = world->broadcast(x);
    const Array second = world->broadcast(x + 1);
    return world->rank() == 0 ? x : second * 10 + first;
  });
  for (int call = 0; call < 3; ++call) {
    const int expected = world->rank() == 0 ? call : (call + 1) * 10 + call;
    EXPECT_EQ(function(array(call + world->rank())).item<int>(), expected);
  }
}

TEST_F(WorldTest, APlanKeepsTheCallsInsideGradToo) {
  const auto slope = jit(grad([](const Array& x) {
    const Array first = stop_gradient(world->broadcast(x));
    const Array second = stop_gradient(world->broadcast(x + 1));
    return world->rank() == 0 ? x * x : x * (second * 10 + first);
  }));
  for (int call = 0; call < 3; ++call) {
    const int expected = world->rank() == 0 ? 2 * call : (call + 1) * 10 + call;
    EXPECT_EQ(slope(array(call + world->rank(), float32)).item<int>(), expected);
  }
}

TEST_F(WorldTest, WorksUnderVmap) {
  const auto total = vmap([](const Array& x) { return world->all_reduce(x); });
  EXPECT_THAT(jit(total)(arange(3)), IsArray(arange(3) * world->size()));
}

TEST_F(WorldTest, VmapKeepsEveryCallInOrderThoughARankUsesNone) {
  const auto each = vmap(vmap([](const Array& x) {
    const Array first = world->broadcast(x);
    const Array second = world->broadcast(x + 1);
    return world->rank() == 0 ? x : second * 10 + first;
  }));
  const auto then_another = [&](const Array& x) {
    const Array y = each(x);
    return y + world->broadcast(100);
  };
  const Array x = arange(6).reshape({2, 3});
  const Array expected = (world->rank() == 0 ? x : (x + 1) * 10 + x) + 100;
  EXPECT_THAT(then_another(x + world->rank()), IsArray(expected));
  EXPECT_THAT(jit(then_another)(x + world->rank()), IsArray(expected));
  EXPECT_EQ(jit(then_another)(zeros({0, 3}, int32)).size(), 0);
}

TEST_F(WorldTest, APlanInsideTransformsMakesEachCallOnce) {
  const auto f = jit([](const Array& x) {
    const Array first = stop_gradient(world->broadcast(x));
    world->broadcast(world->rank() == 0 ? array(0.0) : x);
    return world->rank() == 0 ? x * x : x * first;
  });
  const Array x = arange(3, float32);
  const auto total = [&](const Array& all) { return sum(vmap(f)(all)); };
  const Array expected = world->rank() == 0 ? 2 * x : x;
  for (int call = 0; call < 2; ++call) {
    EXPECT_THAT(vmap(grad(f))(x + world->rank()), IsArray(expected));
    EXPECT_THAT(grad(total)(x + world->rank()), IsArray(expected));
  }
  EXPECT_THAT(world->all_reduce(1), IsArray(world->size()));
}

TEST_F(WorldTest, ARankThatLeavesEarlyIsAnErrorForTheOthers) {
  const World inner;
  if (world->rank() == 0) return;
  EXPECT_THAT([&] { inner.barrier(); },
              ThrowsMessage<ValueError>(HasSubstr("rank 0 called ~World")));
}

TEST_F(WorldTest, AnotherThreadMayCall) {
  int total = 0;
  std::thread([&] { total = world->all_reduce(1).item<int>(); }).join();
  EXPECT_EQ(total, world->size());
}

TEST_F(WorldTest, RanksThatDisagreeAllGetAnErrorAndGoOn) {
  const auto differing = [] { return world->all_gather(zeros(world->rank())).shape(0); };
  const auto another_call = [] {
    world->rank() == 0 ? world->barrier() : static_cast<void>(world->broadcast(1));
  };
  if (world->size() > 1) {
    EXPECT_THAT(differing,
                ThrowsMessage<ValueError>(HasSubstr("but rank 1 all_gather of float32 (1,)")));
    EXPECT_THAT(another_call, ThrowsMessage<ValueError>(HasSubstr("rank 0 called barrier")));
  }
  EXPECT_EQ(world->all_reduce(1).item<int>(), world->size());
}

TEST_F(WorldTest, RefusesWhatItCannotDo) {
  EXPECT_THAT([] { world->broadcast(1, world->size()); },
              ThrowsMessage<ValueError>(HasSubstr("broadcast: there is no rank")));
  EXPECT_THROW(grad([](const Array& x) { return world->all_reduce(x); })(array(1.0)), TraceError);
  EXPECT_THROW(jit([](const Array&) { world->barrier(); })(array(1.0)), TraceError);
}

TEST_F(WorldTest, APlanOutlivesItsWorldSafely) {
  auto inner = std::make_unique<World>();
  const auto total = jit([&](const Array& x) { return inner->all_reduce(x); });
  EXPECT_EQ(total(array(1)).item<int>(), world->size());
  inner.reset();
  EXPECT_THAT([&] { total(array(1)); }, ThrowsMessage<ValueError>(HasSubstr("has ended")));
}

// Of three examples, a fourth rank gets none.
TEST_F(WorldTest, TrainsAsOneProcessDoesOnTheWholeBatch) {
  random::seed(0);
  nn::Dense alone(5, 3);
  random::seed(world->rank());
  nn::Dense shared(5, 3);
  const auto loss_of = [](nn::Dense& net) {
    return [&net](const Array& x, const Array& y) { return std::pair(nn::mse_loss(net(x), y), x); };
  };
  nn::Sgd first({.learning_rate = 0.1, .momentum = 0.5});
  nn::Sgd second({.learning_rate = 0.1, .momentum = 0.5});
  const nn::TrainStep whole(alone, first, loss_of(alone));
  const nn::TrainStep parallel(shared, second, loss_of(shared), {.data_parallel = world.get()});

  random::Generator rng(1);
  for (const int examples : {13, 3, 0, 8, 3, 13}) {
    const Array x = rng.normal({examples, 5});
    const Array y = rng.normal({examples, 3});
    const Slice shard = slice(world->rank(), none, world->size());
    const auto [loss, extra] = parallel(x(shard), y(shard));
    EXPECT_THAT(loss, IsCloseTo(whole(x, y).first));
    EXPECT_THAT(extra, IsArray(x(shard)));
  }
  for (const auto& [name, value] : shared.parameters()) {
    EXPECT_THAT(value, IsCloseTo(alone.parameters().at(name))) << name;
    EXPECT_THAT(value, HasBitsOf(world->broadcast(value))) << name;
  }
}

TEST_F(WorldTest, RanksWithOneSeedDropOtherElementsAndStillShuffleAlike) {
  random::seed(0);
  nn::Dense net(64, 1);
  const nn::Dropout dropout;
  nn::Sgd sgd;
  const auto loss = [&](const Array& x) {
    const Array kept = vmap(std::cref(dropout))(x);
    return std::pair(mean(net(kept)), concatenate({kept(slice(2)), dropout(x(slice(1)))}));
  };
  const nn::TrainStep step(net, sgd, loss, {.data_parallel = world.get()});
  const Array x = ones({2 + world->rank(), 64});
  const Array masks = world->all_gather(stack({step(x).second, step(x).second})).reshape({-1, 64});
  const Array agreements = sum(masks(slice(), newaxis) == masks, -1);
  EXPECT_EQ(sum(agreements == 64).item<int>(), masks.shape(0));
  const Array later = rand({4});
  EXPECT_THAT(later, HasBitsOf(world->broadcast(later)));
}

TEST_F(WorldTest, RanksDrawOtherNumbersFromAGeneratorThatTheLossMakesAndKeeps) {
  nn::Dense net(1, 1);
  nn::Sgd sgd;
  std::optional<random::Generator> rng;
  const auto loss = [&](const Array& x) {
    if (!rng) rng.emplace(1);
    return std::pair(mean(net(x)), rng->uniform({2}));
  };
  const nn::TrainStep step(net, sgd, loss, {.data_parallel = world.get()});
  const Array x = ones({1, 1});
  const Array drawn = world->all_gather(stack({step(x).second, step(x).second}));
  EXPECT_EQ(unique(drawn).size(), drawn.size());
}

TEST_F(WorldTest, TrainingNeedsABatchToWeigh) {
  nn::Dense net(1, 1);
  nn::Sgd sgd;
  const auto loss = [&](const Array& scale) { return sum(net(ones({1, 1}))) * scale; };
  const nn::TrainStep step(net, sgd, loss, {.data_parallel = world.get()});
  EXPECT_THAT([&] { step(array(2.0)); }, ThrowsMessage<ValueError>(HasSubstr("first axis")));
}

}  // namespace
}  // namespace weft::testing
