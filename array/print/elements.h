#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/array/handle.h"
#include "weft/array/print/print.h"
#include "weft/array/types/scalar.h"

// The text of elements: the only part of printing that knows about dtypes.
namespace weft::detail {

// The elements of a small array, from any device, in C order.
std::vector<Scalar> read_scalars(const Array& array);

// NumPy's `str` of a scalar of `dtype`.
std::string format_scalar(const Scalar& value, DType dtype);

// What `format_each` makes of a string.
enum class Strings : uint8_t {
  kContents,   // No quotes and no escapes.
  kAsPrinted,  // Those of Python, but for byte strings only.
  kQuoted,     // Those of Python.
};

// NumPy's `str` of each element on its own, in C order.
std::vector<std::string> format_each(const Array& array, Strings strings);

// A word for each element, in C order, padded so that the words line up in columns.
std::vector<std::string> format_elements(const Array& array, const PrintOptions& options);

}  // namespace weft::detail
