#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace weft::testing {

// Samples name files in the current folder, so they run in one that they may write.
class InFolder : public ::testing::Test {
 protected:
  InFolder() {
    if (const char* dot = std::getenv("WEFT_DOT")) {
      setenv("WEFT_DOT", std::filesystem::absolute(dot).c_str(), 1);
    }
    std::filesystem::current_path(::testing::TempDir());
  }
};

}  // namespace weft::testing
