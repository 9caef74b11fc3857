#pragma once

#include <cstdint>
#include <string>

#include "weft/array/types/description.h"

// NumPy's `str` of dates and durations, which count units. A date counts from 1970.
namespace weft::detail {

inline constexpr int64_t kNotATime = INT64_MIN;

// ISO 8601, as precise as the unit: "2024-02", "2024-02-29T12:30".
std::string format_date(int64_t count, TimeUnit unit);

// "90 seconds".
std::string format_duration(int64_t count, TimeUnit unit);

}  // namespace weft::detail
