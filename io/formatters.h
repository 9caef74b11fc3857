#pragma once

// Arrays in fmt, `std::format` and the messages of GoogleTest. This header includes fmt, so no
// other includes it.
//
// `{}` gives an array's values as NumPy prints them, `{:s}` its summary, and `{:v}` both.

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <version>

#ifdef __cpp_lib_format
#include <format>
#endif

#include "weft/array/array.h"
#include "weft/io/summary.h"

namespace weft {
namespace detail {

// The two libraries ask the same of a formatter, and refuse what `parse` leaves unread.
class ArrayFormatter {
 public:
  template <class Context>
  constexpr auto parse(Context& context) {
    auto next = context.begin();
    if (next != context.end() && (*next == 's' || *next == 'v')) {
      text_of_ = *next++ == 's' ? summary : verbose;
    }
    return next;
  }

  template <class Context>
  auto format(const Array& array, Context& context) const {
    const std::string text = text_of_(array);
    return std::copy(text.begin(), text.end(), context.out());
  }

 private:
  std::string (*text_of_)(const ArrayLike&) = plain;
};

}  // namespace detail

// What GoogleTest shows: the summary, and under it the values, so that their rows line up.
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name.
inline void PrintTo(const Array& a, std::ostream* stream) {
  *stream << summary(a) << '\n' << plain(a);
}

}  // namespace weft

template <>
struct fmt::formatter<weft::Array> : weft::detail::ArrayFormatter {};

#ifdef __cpp_lib_format
template <>
struct std::formatter<weft::Array> : weft::detail::ArrayFormatter {};
#endif
