#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "weft/array/handle.h"

namespace weft::detail {

// The arguments of NumPy's `array_str`, with its defaults.
struct PrintOptions {
  int64_t max_line_width = 75;
  int64_t precision = 8;        // The most digits after the point. A 0-d array ignores it.
  bool suppress_small = false;  // Small values round to zero, rather than bring in exponents.
};

// NumPy's `array_str`. A negative precision is a ValueError.
std::string format_array(const Array& array, const PrintOptions& options = {});

// Takes the place of `format_array` in `operator<<`, for one stream or for all. The stream's own
// printer comes first, and null removes one.
using Printer = std::string (*)(const Array&);
void set_stream_printer(std::ostream& stream, Printer printer);
void set_process_printer(Printer printer);

}  // namespace weft::detail
