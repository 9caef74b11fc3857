#include "weft/array/cpu/runtime/thread_count.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>

namespace weft::detail::cpu {
namespace {

template <class Int>
std::optional<Int> parse_positive(std::string_view text) {
  Int value = 0;
  const char* last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || stop != last || value <= 0) return std::nullopt;
  return value;
}

// An unlimited group has the quota "max" or -1.
std::optional<int> quota_of_group(const std::string& directory, bool version2) {
  std::string quota_text;
  std::string period_text;
  if (version2) {
    std::ifstream(directory + "/cpu.max") >> quota_text >> period_text;
  } else {
    std::ifstream(directory + "/cpu.cfs_quota_us") >> quota_text;
    std::ifstream(directory + "/cpu.cfs_period_us") >> period_text;
  }
  const auto quota = parse_positive<int64_t>(quota_text);
  const auto period = parse_positive<int64_t>(period_text);
  if (!quota || !period) return std::nullopt;
  return static_cast<int>(1 + (*quota - 1) / *period);
}

}  // namespace

int parse_thread_count(std::string_view setting) {
  if (const auto count = parse_positive<int>(setting)) return *count;
  throw std::invalid_argument("WEFT_THREADS must be a positive integer, not \"" +
                              std::string(setting) + "\"");
}

std::optional<int> cgroup_quota(const std::string& root) {
  std::optional<int> tightest;
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = root + (version2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // The walk ends at the mount point, which in a container is the container's own group.
    for (size_t length = path.size(); length != std::string::npos; length = path.rfind('/')) {
      path.resize(length);
      if (const auto quota = quota_of_group(mount + path, version2)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
    }
  }
  return tightest;
}

int usable_processors() {
  int count = static_cast<int>(std::thread::hardware_concurrency());
#if defined(__linux__)
  if (cpu_set_t mask; sched_getaffinity(0, sizeof(mask), &mask) == 0) count = CPU_COUNT(&mask);
  count = std::min(count, cgroup_quota().value_or(count));
#endif
  return std::max(count, 1);
}

}  // namespace weft::detail::cpu
