#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace weft::testing {

// The path of `name` in the folder of outside test data that WEFT_DATA names. Gives nothing when
// the variable is unset or the file is not there, and the test should then skip itself.
std::optional<std::filesystem::path> data_file(std::string_view name);

}  // namespace weft::testing
