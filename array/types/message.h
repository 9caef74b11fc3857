#pragma once

#include <fmt/base.h>

#include <concepts>
#include <string>
#include <string_view>

#include "weft/array/base/error.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/shape.h"

namespace weft::detail {

std::string format_message(fmt::string_view format, fmt::format_args arguments);

// `fmt::format` for error messages, which also takes shapes and dtypes. It spares every file that
// can throw the second or so that <fmt/format.h> takes to compile.
template <class... Arguments>
std::string message(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return format_message(format.str, fmt::make_format_args(arguments...));
}

}  // namespace weft::detail

template <class T>
  requires std::same_as<T, weft::Shape> || std::same_as<T, weft::DType>
struct fmt::formatter<T> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  auto format(const T& value, format_context& context) const {
    return fmt::format_to(context.out(), "{}", weft::detail::to_string(value));
  }
};
