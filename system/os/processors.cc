#include "weft/system/os/processors.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>

namespace weft::detail::os {
namespace {

std::optional<int64_t> parse_positive(std::string_view text) {
  int64_t value = 0;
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
  const auto quota = parse_positive(quota_text);
  const auto period = parse_positive(period_text);
  if (!quota || !period) return std::nullopt;
  return static_cast<int>(1 + (*quota - 1) / *period);
}

}  // namespace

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

#if defined(__linux__)

int current_processor() { return sched_getcpu(); }

void move_away_from(int processor) {
  cpu_set_t allowed;
  if (processor < 0 || processor != current_processor()) return;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  // It fails if there is no other.
  if (sched_setaffinity(0, sizeof(others), &others) == 0) {
    sched_setaffinity(0, sizeof(allowed), &allowed);
  }
}

#else

int current_processor() { return -1; }
void move_away_from(int) {}

#endif

}  // namespace weft::detail::os
