#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/bytes/reader.h"
#include "weft/io/format/npy_header.h"

namespace weft::detail::io {

// How many bytes are rearranged at a time on their way to a file.
inline constexpr int64_t kPieceSize = 4 << 20;

// Writes the elements of a computed array in C order.
void write_elements(const Array& array, const Sink& sink);

// The .npy file of an array. Making one checks and computes the array, so that only the output can
// fail afterwards.
class NpyImage {
 public:
  // `subject` names the array in an error.
  NpyImage(Array array, std::string_view subject);

  int64_t size() const;
  // Needs a few megabytes, whatever the array's size and layout.
  void write(const Sink& sink) const;

 private:
  Array array_;
  std::string header_;
};

// Reads what follows `header`. Data in Fortran order becomes a transposed view.
Array read_npy_data(Reader& reader, const NpyHeader& header);

}  // namespace weft::detail::io
