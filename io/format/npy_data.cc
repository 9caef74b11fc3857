#include "weft/io/format/npy_data.h"

#include <algorithm>

#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/type_table.h"

namespace weft::detail::io {
namespace {

int64_t size_in_bytes(const Array& array) { return array.size() * array.dtype().itemsize(); }

// Cuts the array into views, of which only those that are not in C order get copied. The axes
// before `axis` have extent one.
void write_pieces(const Array& array, int axis, const Sink& sink) {
  const int64_t size = size_in_bytes(array);
  if (size <= kPieceSize || array.size() == 1) return sink(bytes_of(on_host(array)));
  const int64_t extent = array.shape()[axis];
  const int64_t step = std::max<int64_t>(kPieceSize / (size / extent), 1);
  for (int64_t start = 0; start < extent; start += step) {
    const int64_t stop = start + std::min(step, extent - start);
    write_pieces(prim::slice_axis(array, axis, start, stop), axis + 1, sink);
  }
}

}  // namespace

void write_elements(const Array& array, const Sink& sink) { write_pieces(array, 0, sink); }

NpyImage::NpyImage(Array array, std::string_view subject)
    : array_(std::move(array)),
      header_(format_npy_header(saved_type(array_.dtype(), subject), array_.shape())) {
  eval(array_);
}

int64_t NpyImage::size() const { return checked_add(std::ssize(header_), size_in_bytes(array_)); }

void NpyImage::write(const Sink& sink) const {
  sink(as_bytes(header_));
  write_elements(array_, sink);
}

Array read_npy_data(Reader& reader, const NpyHeader& header) {
  Shape stored = header.shape;
  if (header.fortran_order) std::ranges::reverse(stored);
  // The type gets its DType last, when the data has turned out to be sound.
  const DType word = word_dtype(header.descr.type.itemsize);
  const auto [words, bytes] = reader.read_array({header.data_size() / word.itemsize()}, word);
  header.descr.decode(bytes);
  const Array array = prim::reinterpret(words, intern(header.descr.type)->dtype, stored);
  return header.fortran_order ? array.T() : array;
}

}  // namespace weft::detail::io
