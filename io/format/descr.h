#pragma once

#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/bytes/bytes.h"
#include "weft/io/format/literal.h"

// All that the .npy format knows about dtypes: the `descr` entry of its header.
namespace weft::detail::io {

// The Python source for `dtype`, little-endian. One that NumPy lacks is a DTypeError about
// `subject`.
std::string descr_of(DType dtype, std::string_view subject);

// The type of the elements in a file.
struct Descr {
  // An object type, or one that has no DType, is a Fault.
  static Descr parse(const Literal& literal);

  // Turns elements as a file holds them into elements of `dtype`. Bytes that are right already are
  // not written, so a mapping stays shared with its file.
  void decode(MutableBytes elements) const;

  DType dtype;
  bool big_endian;
};

}  // namespace weft::detail::io
