// The files in each numbered folder were written by that release, and are never written again.
// Every later one must open them. A new format gets a new file, and a changed one a new folder.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

using NamedArrays = std::map<std::string, Array>;

std::filesystem::path stored(const char* name) {
  return std::filesystem::path("tests/io/released/1") / name;
}

// Three rows of every dtype that computes and can be saved.
NamedArrays samples() {
  NamedArrays all;
  for (const DType dtype : {bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                            float16, float32, float64}) {
    all.emplace(dtype.name(), arange(6).reshape({3, 2}).astype(dtype));
  }
  all.emplace("μ/odd", array({-0.0, inf, 5e-324}, float64));
  return all;
}

Array table() { return array({0.1, -2.5, 1e300, 3.0}, float64).reshape({2, 2}); }

template <class Arrays>
void expect_samples(const Arrays& found) {
  const NamedArrays expected = samples();
  ASSERT_EQ(found.size(), expected.size());
  for (const auto& [name, value] : found) EXPECT_THAT(value, HasBitsOf(expected.at(name))) << name;
}

TEST(ReleasedTest, ArraysOpen) {
  EXPECT_THAT(load(stored("array.npy")), HasBitsOf(table()));
  EXPECT_THAT(load_sequence(stored("sequence.npy")),
              ::testing::ElementsAre(HasBitsOf(table()), IsArray(array(7, int8)),
                                     IsArray(zeros({0, 3}, float32))));
  EXPECT_THAT(loadtxt(stored("table.txt")), HasBitsOf(table()));
}

TEST(ReleasedTest, NamedArraysOpen) {
  expect_samples(load_npz(stored("stored.npz")));
  expect_samples(load_npz(stored("compressed.npz")));
  expect_samples(load_records(stored("records.npy")));
}

// It was saved after one step from zeros with gradients of one. While those stay the same, Adam
// moves by its learning rate.
TEST(ReleasedTest, ACheckpointResumes) {
  nn::Dense net(2, 1);
  nn::Adam adam;
  net.load_parameters(load_npz(stored("model.npz")));
  adam.load_state(load_npz(stored("adam.npz")));
  adam.update(net, {{"weight", ones({1, 2})}, {"bias", ones(1)}});
  EXPECT_THAT(net.parameters().at("weight"), IsCloseTo(full({1, 2}, -0.5), 1e-5));
  EXPECT_EQ(adam.state().at("step").item<int>(), 2);
}

// The same step, with momentum. The next moves by (1 + momentum) times the learning rate of 0.25.
TEST(ReleasedTest, MomentumResumes) {
  nn::Dense net(2, 1);
  nn::Sgd sgd({.momentum = 0.5});
  net.load_parameters(load_npz(stored("model.npz")));
  sgd.load_state(load_npz(stored("sgd.npz")));
  sgd.update(net, {{"weight", ones({1, 2})}, {"bias", ones(1)}});
  EXPECT_THAT(net.parameters().at("weight"), IsCloseTo(full({1, 2}, -0.625), 1e-5));
}

TEST(ReleasedTest, AGeneratorResumes) {
  random::Generator unbroken(7);
  unbroken.uniform(3);
  random::Generator resumed(0);
  resumed.load_state(load(stored("generator.npy")));
  EXPECT_THAT(resumed.uniform(4), HasBitsOf(unbroken.uniform(4)));
}

TEST(ReleasedTest, UncompressedFilesStillHaveTheseBytes) {
  const auto expect_bytes = [](const char* name, const auto& write) {
    std::ostringstream today;
    std::ostringstream then;
    write(today);
    then << std::ifstream(stored(name), std::ios::binary).rdbuf();
    EXPECT_EQ(today.str(), then.str()) << name;
  };
  expect_bytes("array.npy", [](std::ostream& out) { save(out, table()); });
  expect_bytes("stored.npz", [](std::ostream& out) { savez(out, samples()); });
  expect_bytes("records.npy", [](std::ostream& out) { save_records(out, samples()); });
  expect_bytes("table.txt", [](std::ostream& out) { savetxt(out, table()); });
}

}  // namespace
}  // namespace weft::testing
