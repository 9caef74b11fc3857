// A program that starts and ends MPI itself, which a process can do only once.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <thread>

#include "weft/graph/distributed/world.h"

namespace weft::distributed {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(OwnMpiTest, AWorldKeepsToTheProgramsThreadLevelAndLeavesMpiRunning) {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  {
    const World world;
    EXPECT_EQ(world.all_reduce(1).item<int>(), world.size());
    if (granted < MPI_THREAD_SERIALIZED) {
      std::thread([&] {
        const auto is_refused = ThrowsMessage<ValueError>(HasSubstr("only its main thread"));
        EXPECT_THAT([] { World(); }, is_refused);
        EXPECT_THAT([&] { world.barrier(); }, is_refused);
      }).join();
    }
  }
  int ended = 0;
  MPI_Finalized(&ended);
  ASSERT_EQ(ended, 0);
  MPI_Finalize();
}

}  // namespace
}  // namespace weft::distributed
