#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weft/array/array.h"
#include "weft/io/bytes/reader.h"
#include "weft/io/format/descr.h"

namespace weft::detail::io {

struct NpyHeader {
  int64_t data_size() const { return element_count(shape) * descr.type.itemsize; }

  Descr descr;
  bool fortran_order;
  Shape shape;  // Has passed `checked_size`.
};

// All that NumPy writes before C-ordered data. A header that weft would refuse to read is a
// ValueError.
std::string format_npy_header(const Description& type, const Shape& shape);

// Reads up to the data, or gives nothing if the input has ended.
std::optional<NpyHeader> next_npy_header(Reader& reader);

// The same where there must be an array.
NpyHeader read_npy_header(Reader& reader);

}  // namespace weft::detail::io
