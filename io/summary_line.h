#pragma once

#include <string>

#include "weft/array/handle.h"
#include "weft/array/types/scalar.h"
#include "weft/io/display.h"

namespace weft::detail {

// A value of `dtype`, as a summary writes it.
std::string summary_number(const Scalar& value, DType dtype, const Display& display);

// The summary of `array`, which is computed unless the display says otherwise.
std::string summary_line(const Array& array, const Display& display);

// The same, for an array whose `values` were copied from its device by other means.
std::string summary_line(const Array& array, const Array& values, const Display& display);

// The summary of a slice of `array` that has this `shape`, when `array` must stay deferred.
std::string deferred_slice_line(const Array& array, const Shape& shape);

}  // namespace weft::detail
