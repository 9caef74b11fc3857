#pragma once

#include <optional>
#include <string>

namespace weft::detail::os {

// The tightest CPU quota, in processors rounded up, on this process's control groups (version 1
// or 2) and their ancestors. `root` is put before the paths under /proc and /sys.
std::optional<int> cgroup_quota(const std::string& root = "");

// The processors in this process's affinity mask, capped by its quota. At least one.
int usable_processors();

// The processor that this thread runs on at the moment, or -1 where that is unknown.
int current_processor();

// If this thread runs on `processor`, moves it to another that its affinity allows, and leaves the
// affinity as it was. Linux often wakes a thread on the waker's processor, above all in a virtual
// machine, and then takes tens of milliseconds to part the two.
void move_away_from(int processor);

}  // namespace weft::detail::os
