#include "weft/io/table/row_format.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "weft/array/print/elements.h"
#include "weft/array/types/message.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Enough for the exact digits of any double.
constexpr int kMaxWidth = 1100;
constexpr int kMaxWholeDigits = 309;

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// Removes the characters of `set` that start `text`, and returns them.
std::string_view take_any(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

// `rest` starts behind the percent sign, and is left behind the conversion.
Conversion take_conversion(std::string_view& rest, std::string_view format, DType dtype) {
  const auto take_count = [&] {
    int count = 0;
    for (const char digit : take_any(rest, "0123456789")) {
      count = 10 * count + (digit - '0');
      if (count > kMaxWidth) {
        throw ValueError(
            message("fmt {} has a width or precision over {}", quote(format), kMaxWidth));
      }
    }
    return count;
  };
  Conversion conversion;
  conversion.flags = take_any(rest, "-+ #0");
  conversion.width = take_count();
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    conversion.precision = take_count();
  }
  take_any(rest, "hlL");
  if (rest.empty() || !is_among(rest[0], "diuoxXeEfFgGs")) {
    throw ValueError(message("fmt {} has a conversion that does not end in one of diuoxXeEfFgGs",
                             quote(format)));
  }
  conversion.type = rest[0];
  rest.remove_prefix(1);
  if (is_among(conversion.type, "oxX") && !is_integer(dtype)) {
    throw DTypeError(message("fmt {} needs integers, got {}", quote(format), dtype));
  }
  return conversion;
}

template <class... Arguments>
void append_chars(std::string& text, Arguments... arguments) {
  char buffer[kMaxWholeDigits + kMaxWidth + 8];
  text.append(buffer, std::to_chars(buffer, std::end(buffer), arguments...).ptr);
}

// Each of these two appends the digits of a magnitude.

void append_integer(std::string& text, const Conversion& conversion, char type,
                    const Scalar& value) {
  const size_t start = text.size();
  if (value.kind() == Scalar::Kind::kFloat) {
    append_chars(text, std::trunc(std::abs(value.as<double>())), std::chars_format::fixed, 0);
  } else {
    const auto bits = value.as<uint64_t>();
    append_chars(text, value.as<double>() < 0 ? -bits : bits,
                 type == 'x'   ? 16
                 : type == 'o' ? 8
                               : 10);
  }
  const auto digits = static_cast<int>(text.size() - start);
  text.insert(start, std::max(conversion.precision.value_or(0) - digits, 0), '0');
}

void append_float(std::string& text, const Conversion& conversion, char type, double magnitude) {
  using enum std::chars_format;
  const size_t start = text.size();
  const int precision = conversion.precision.value_or(6);
  append_chars(text, magnitude,
               type == 'e'   ? scientific
               : type == 'f' ? fixed
                             : general,
               precision);
  if (!is_among('#', conversion.flags) || !std::isfinite(magnitude)) return;

  // The alternate form always has a point, and keeps the zeros that 'g' drops.
  std::string mantissa = text.substr(start, text.find('e', start) - start);
  const size_t length = mantissa.size();
  if (!is_among('.', mantissa)) mantissa += '.';
  if (type == 'g') {
    const std::string_view significant =
        std::string_view(mantissa).substr(magnitude == 0 ? 0 : mantissa.find_first_not_of("0."));
    const int64_t digits = std::ssize(significant) - std::ranges::count(significant, '.');
    mantissa.append(std::max<int64_t>(precision - digits, 0), '0');
  }
  text.replace(start, length, mantissa);
}

// Returns where zeros would go to pad the number: behind its sign and base.
size_t append_number(std::string& text, const Conversion& conversion, const Scalar& value) {
  const size_t start = text.size();
  const bool is_upper = is_among(conversion.type, "XEFG");
  const char type = static_cast<char>(is_upper ? conversion.type - 'A' + 'a' : conversion.type);
  const bool is_real = is_among(type, "efg");
  const auto real = value.as<double>();
  if (is_real ? std::signbit(real) && !std::isnan(real) : real <= -1) {
    text += '-';
  } else if (is_among('+', conversion.flags)) {
    text += '+';
  } else if (is_among(' ', conversion.flags)) {
    text += ' ';
  }
  if (is_among('#', conversion.flags) && is_among(type, "ox")) text += {'0', type};
  const size_t digits = text.size();
  if (is_real) {
    append_float(text, conversion, type, std::abs(real));
  } else {
    append_integer(text, conversion, type, value);
  }
  for (size_t i = start; is_upper && i < text.size(); ++i) {
    if (text[i] >= 'a') text[i] += 'A' - 'a';
  }
  return digits;
}

}  // namespace

RowFormat::RowFormat(const std::vector<std::string>& formats, std::string_view delimiter,
                     int64_t columns, DType dtype)
    : dtype_(dtype) {
  for (const std::string& format : formats) {
    if (!conversions_.empty()) suffix_ += delimiter;
    const size_t before = conversions_.size();
    parse(format);
    if (formats.size() > 1 && conversions_.size() != before + 1) {
      throw ValueError(message("each fmt of a list needs one conversion, got {}", quote(format)));
    }
  }
  if (conversions_.size() == 1) {
    Conversion later = conversions_[0];
    later.prefix = suffix_ + std::string(delimiter) + later.prefix;
    conversions_.push_back(std::move(later));
    if (columns == 0) suffix_.clear();
  } else if (std::ssize(conversions_) != columns) {
    throw ValueError(message("fmt has {} conversions, and the array has {} columns",
                             conversions_.size(), columns));
  }
}

void RowFormat::parse(std::string_view format) {
  for (std::string_view rest = format; !rest.empty();) {
    const bool is_escape = rest.starts_with("%%");
    const char next = rest[0];
    rest.remove_prefix(is_escape ? 2 : 1);
    if (next == '%' && !is_escape) {
      conversions_.push_back(take_conversion(rest, format, dtype_));
      conversions_.back().prefix = std::exchange(suffix_, "");
    } else {
      suffix_ += next;
    }
  }
}

const Conversion& RowFormat::conversion_of(int64_t column) const {
  return conversions_[std::min<int64_t>(column, std::ssize(conversions_) - 1)];
}

bool RowFormat::truncates(int64_t column) const {
  return is_among(conversion_of(column).type, "diu");
}

void RowFormat::append_cell(std::string& text, int64_t column, const Scalar& value) const {
  const Conversion& conversion = conversion_of(column);
  text += conversion.prefix;
  const size_t start = text.size();
  std::optional<size_t> digits;
  if (conversion.type == 's') {
    text.append(format_scalar(value, dtype_), 0, conversion.precision.value_or(kMaxWidth));
  } else {
    digits = append_number(text, conversion, value);
  }
  const int padding = conversion.width - static_cast<int>(text.size() - start);
  if (padding <= 0) return;
  if (is_among('-', conversion.flags)) {
    text.append(padding, ' ');
  } else if (digits && is_among('0', conversion.flags)) {
    text.insert(*digits, padding, '0');
  } else {
    text.insert(start, padding, ' ');
  }
}

}  // namespace weft::detail::io
