#include "weft/tests/support/data.h"

#include <cstdlib>

namespace weft::testing {

std::optional<std::filesystem::path> data_file(std::string_view name) {
  const char* folder = std::getenv("WEFT_DATA");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  std::filesystem::path path = std::filesystem::path(folder) / name;
  if (!std::filesystem::exists(path)) return std::nullopt;
  return path;
}

}  // namespace weft::testing
