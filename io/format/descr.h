#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/types/description.h"
#include "weft/io/format/literal.h"
#include "weft/system/bytes.h"

// All that the .npy format knows about dtypes: the `descr` entry of its header.
namespace weft::detail::io {

// The type that `dtype` is saved as. One that NumPy lacks is a DTypeError about `subject`.
const Description& saved_type(DType dtype, std::string_view subject);

// A tuple of extents for elements of `itemsize` bytes, which passes `checked_size`, or a Fault.
Shape parse_shape(const Literal& tuple, int64_t itemsize);

// What turns `bytes` bytes at `offset` in an element, as a file holds them, into weft's. They are a
// run of items of `width` bytes: records with `parts` to mend, else bools if `width` is 1, and else
// big-endian numbers.
struct Mending {
  int64_t offset;
  int64_t bytes;
  int64_t width;
  std::vector<Mending> parts;
};

// The type of the elements in a file. It is no DType, so a file that is refused leaves none behind.
struct Descr {
  // An object type, or one that weft lacks, is a Fault.
  static Descr parse(const Literal& literal);

  // Turns elements as a file holds them into elements of `type`. Bytes that are right already are
  // not written, so a mapping stays shared with its file.
  void decode(MutableBytes elements) const;

  Description type;
  std::optional<Mending> mending;
};

}  // namespace weft::detail::io
