#include "weft/gpu/vulkan/cache_file.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <functional>
#include <utility>

#include "weft/array/types/message.h"

namespace weft::detail::gpu::vulkan {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("WEFT_CACHE", "pipelines"), std::pair("XDG_CACHE_HOME", "weft/pipelines"),
        std::pair("HOME", ".cache/weft/pipelines")}) {
    const char* root = std::getenv(variable);
    if (root != nullptr && *root != '\0') return fs::path(root) / below;
  }
  return {};
}

}  // namespace

CacheFile::CacheFile(std::string name) : name_(std::move(name)), path_(cache_folder()) {
  if (!path_.empty()) path_ /= name_;
}

// The first line of the file. Drivers trust what they are given, and some crash on damage.
std::string CacheFile::seal(std::string_view contents) const {
  return message("{} {:016x}\n", name_, std::hash<std::string_view>()(contents));
}

std::string CacheFile::load() const {
  std::error_code error;
  const uintmax_t bytes = fs::file_size(path_, error);
  std::string header = seal("");
  if (error || bytes < header.size() || bytes - header.size() > kMostBytes) return {};
  std::string contents(bytes - header.size(), '\0');
  std::ifstream file(path_, std::ios::binary);
  file.read(header.data(), header.size()).read(contents.data(), contents.size());
  if (header != seal(contents)) return {};
  return contents;
}

void CacheFile::store(std::string_view contents) const {
  if (path_.empty()) return;
  std::error_code error;
  fs::create_directories(path_.parent_path(), error);
  const fs::path draft = message("{}.{}", path_.string(), gettid());
  std::ofstream file(draft, std::ios::binary);
  file << seal(contents) << contents;
  file.close();
  if (file) fs::rename(draft, path_, error);
  fs::remove(draft, error);
}

void CacheFile::remove() const {
  std::error_code error;
  fs::remove(path_, error);
}

}  // namespace weft::detail::gpu::vulkan
