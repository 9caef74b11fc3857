#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::detail::cpu {

// Reads a value of WEFT_THREADS. Throws std::invalid_argument unless it is a positive integer.
int parse_thread_count(std::string_view setting);

// The tightest CPU quota, in processors rounded up, on this process's control groups (version 1
// or 2) and their ancestors. `root` is put before the paths under /proc and /sys.
std::optional<int> cgroup_quota(const std::string& root = "");

// The processors in this process's affinity mask, capped by its quota. At least one.
int usable_processors();

}  // namespace weft::detail::cpu
