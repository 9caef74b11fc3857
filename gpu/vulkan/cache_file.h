#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace weft::detail::gpu::vulkan {

// A file in the user's cache folder that only saves time, so that no failure of it is an error.
class CacheFile {
 public:
  static constexpr size_t kMostBytes = 64 << 20;

  explicit CacheFile(std::string name);

  // What `store` last wrote under this name; or nothing, if that is missing or damaged.
  std::string load() const;

  // Other processes see the old contents or the new.
  void store(std::string_view contents) const;

  void remove() const;

 private:
  std::string seal(std::string_view contents) const;

  std::string name_;
  std::filesystem::path path_;  // Empty if the user has no cache folder.
};

}  // namespace weft::detail::gpu::vulkan
