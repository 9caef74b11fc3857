// The samples of docs/training.md. Each is included after what it takes for granted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "tests/docs/in_folder.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using TrainingPage = np::testing::InFolder;

TEST_F(TrainingPage, LearnsAndResumes) {
  const np::Array labels = np::arange(10);
  const np::Array images = np::eye(10, 64) * 8;
  const std::vector batches(5, std::pair(images, labels));
#include "tests/docs/training_1.inc"
  EXPECT_EQ(scores.shape(), np::Shape({10, 10}));
  {
#include "tests/docs/training_2.inc"
    EXPECT_TRUE(std::filesystem::exists("graph.svg"));
  }
#include "tests/docs/training_3.inc"
  const np::Array& x = images;
#include "tests/docs/training_4.inc"
  EXPECT_LT(loss.item<float>(), nn::softmax_cross_entropy(scores, labels).item<float>());
#include "tests/docs/training_5.inc"
  EXPECT_TRUE(np::array_equal(classes, labels));
#include "tests/docs/training_6.inc"
  EXPECT_THAT(np::load_safetensors("model.safetensors").keys(),
              testing::UnorderedElementsAre("hidden.weight", "hidden.bias", "out.weight"));
}

}  // namespace
