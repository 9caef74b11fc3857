#include "weft/array/print/time.h"

#include <chrono>
#include <string_view>

#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

using enum TimeUnit::Base;

// Holds any count times any multiple.
using Wide = __int128;

// Indexed by TimeUnit::Base.
constexpr std::string_view kUnitNames[] = {"years",        "months",
                                           "weeks",        "days",
                                           "hours",        "minutes",
                                           "seconds",      "milliseconds",
                                           "microseconds", "nanoseconds",
                                           "picoseconds",  "femtoseconds",
                                           "attoseconds",  "generic time units"};

// Divides `count` by `period`, rounding down, and returns what is left over.
int carry(Wide& count, int period) {
  const auto rest = static_cast<int>((count % period + period) % period);
  count = (count - rest) / period;
  return rest;
}

std::string format_day(Wide days) {
  // The calendar repeats every 400 years, and std::chrono knows only 65,535 of them.
  constexpr int kDaysIn400Years = 146'097;
  const std::chrono::days within_cycle(carry(days, kDaysIn400Years));
  const std::chrono::year_month_day date = std::chrono::sys_days(within_cycle);
  return message("{:04}-{:02}-{:02}", 400 * days + static_cast<int>(date.year()),
                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

}  // namespace

std::string format_date(int64_t count, TimeUnit unit) {
  if (count == kNotATime) return "NaT";
  Wide rest = Wide{count} * unit.multiple;
  if (unit.base == kGeneric) return message("{}", rest);
  if (unit.base == kYear) return message("{:04}", 1970 + rest);
  if (unit.base == kMonth) {
    const int month = carry(rest, 12);
    return message("{:04}-{:02}", 1970 + rest, 1 + month);
  }
  if (unit.base == kWeek) return format_day(7 * rest);

  std::string time;
  for (int base = static_cast<int>(unit.base); base > static_cast<int>(kSecond); --base) {
    time.insert(0, message("{:03}", carry(rest, 1000)));
  }
  if (unit.base > kSecond) time.insert(0, ".");
  if (unit.base >= kSecond) time.insert(0, message(":{:02}", carry(rest, 60)));
  if (unit.base >= kMinute) time.insert(0, message(":{:02}", carry(rest, 60)));
  if (unit.base >= kHour) time.insert(0, message("T{:02}", carry(rest, 24)));
  return format_day(rest) + time;
}

std::string format_duration(int64_t count, TimeUnit unit) {
  if (count == kNotATime) return "NaT";
  return message("{} {}", Wide{count} * unit.multiple, kUnitNames[static_cast<int>(unit.base)]);
}

}  // namespace weft::detail
