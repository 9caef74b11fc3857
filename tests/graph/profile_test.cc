#include "weft/graph/profile.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "weft/graph/nn/nn.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kOddName[] = "a \"b\"\\\n";

struct Block : nn::Cell<Block> {
  Array construct(const Array& x) const { return np::tanh(inner(x)); }

  nn::Dense& inner = add<nn::Dense>("inner", 4, 4);
};

struct Net : nn::Cell<Net> {
  Array construct(const Array& x) const { return odd(block(x)); }

  Block& block = add<Block>("block");
  nn::Dense& odd = add<nn::Dense>(kOddName, 4, 4);
};

std::string text_of(const Profile& profile) { return (std::ostringstream() << profile).str(); }

TEST(ProfileTest, CountsCallsAndBytesByKernelAndFunction) {
  const Array x = detail::contiguous(np::ones({100, 250}));
  const np::Profile profile;
  for (int i = 0; i < 3; ++i) np::eval(np::sort(x));
  EXPECT_THAT(
      text_of(profile),
      AllOf(StartsWith("3 kernels in "), HasSubstr("reading and writing 600.0 kB"),
            ContainsRegex("100.0% +3 +600.0 kB  sort over \\(100, 250\\) on .*, from sort\n"),
            ContainsRegex("100.0% +3 +600.0 kB  sort\n")));
}

TEST(ProfileTest, SeesSmallArraysAndOnlyItsOwnLifetime) {
  const Array x = detail::contiguous(np::ones(3));
  const np::Profile outer;
  np::eval(np::exp(x));
  const np::Profile inner;
  np::eval(x + x);
  EXPECT_THAT(text_of(outer), AllOf(HasSubstr("  exp\n"), HasSubstr("  add\n")));
  EXPECT_THAT(text_of(inner), AllOf(Not(HasSubstr("exp")), HasSubstr("  add\n")));
}

TEST(ProfileTest, NamesCellsInAPlannedStepAndSavesThemAsText) {
  Net net;
  nn::Sgd sgd({.learning_rate = 0.1});
  const nn::TrainStep step(net, sgd, [&](const Array& x) { return np::sum(net(x)); });
  const Array x = detail::contiguous(np::ones({2, 4}));
  step(x);
  const np::Profile profile;
  np::reset_stats();
  step(x);
  EXPECT_THAT(text_of(profile), AllOf(HasSubstr("  block.inner\n"), HasSubstr("block: tanh")));

  const std::string path = ::testing::TempDir() + "trace.json";
  profile.save(path);
  const nlohmann::json events = nlohmann::json::parse(std::ifstream(path))["traceEvents"];
  std::string names;
  for (const nlohmann::json& event : events) {
    EXPECT_EQ(event["ph"], "X");
    EXPECT_GE(event["dur"].get<double>(), 0);
    names += event["name"].get<std::string>();
  }
  EXPECT_THAT(text_of(profile), StartsWith(std::to_string(events.size()) + " kernels in "));
  EXPECT_THAT(names, HasSubstr(kOddName));
  EXPECT_THROW(profile.save(path + "/no/such/folder"), IoError);
}

}  // namespace
}  // namespace weft::testing
