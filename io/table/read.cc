#include "weft/io/table/read.h"

#include <algorithm>
#include <utility>

#include "weft/array/types/promotion.h"
#include "weft/io/bytes/input.h"
#include "weft/io/table/separator.h"
#include "weft/io/table/source.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

void check_options(const LoadtxtOptions& options) {
  if (options.dtype && is_opaque(*options.dtype) && !reads_strings(options)) {
    throw DTypeError(
        message("dtype must be a real number, bool or a string, got {}", *options.dtype));
  }
  if (reads_strings(options) && options.filling_values.has_value() &&
      !are_like_strings(options.filling_values.array().dtype(), *options.dtype)) {
    throw DTypeError(message("filling_values must be strings like {}", *options.dtype));
  }
  for (const auto& [name, count] :
       {std::pair("skiprows", options.skiprows), std::pair("max_rows", options.max_rows)}) {
    if (count && *count < 0) {
      throw ValueError(message("{} must not be negative, got {}", name, count->value));
    }
  }
  if (options.decimal && options.decimal != "." && options.decimal != ",") {
    throw ValueError(message("decimal must be '.' or ',', got {}", quote(*options.decimal)));
  }
  const std::string delimiter = options.delimiter.value_or("");
  if (!delimiter.empty() && !is_one_character(delimiter)) {
    throw ValueError(message("delimiter must be one character, got {}", quote(delimiter)));
  }
  if (options.quotechar.size() > 1) {
    throw ValueError(
        message("quotechar must be one ASCII character, got {}", quote(options.quotechar)));
  }
  std::vector<std::string> marks = texts_of(options.comments).value_or(std::vector<std::string>());
  if (std::ranges::count(marks, "") > 0) {
    throw ValueError("comments must not be an empty string; none turns them off");
  }
  marks.insert(marks.end(), {delimiter, options.quotechar});
  for (const std::string& mark : marks) {
    if (std::ranges::any_of(mark, is_line_end)) {
      throw ValueError("comments, delimiter and quotechar must not hold a line end");
    }
    if (!mark.empty() && std::ranges::count(marks, mark) > 1) {
      throw ValueError(message(
          "comments, delimiter and quotechar must differ, but {} is used twice", quote(mark)));
    }
  }
}

}  // namespace

Table read_table(const Input& input, const LoadtxtOptions& options) {
  check_options(options);
  return blaming(name_of(input),
                 [&] { return parse_text(read_text(input, options).text, options); });
}

Array arrange_axes(const Array& table, const LoadtxtOptions& options) {
  Shape shape;
  for (const int64_t extent : table.shape()) {
    if (extent != 1 || options.ndmin == 2) shape.push_back(extent);
  }
  if (shape.size() < options.ndmin) shape.push_back(1);
  return options.unpack ? table.reshape(shape).T() : table.reshape(shape);
}

}  // namespace weft::detail::io
