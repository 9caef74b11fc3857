#include "weft/io/format/records_image.h"

#include <algorithm>

#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"
#include "weft/io/format/keys.h"
#include "weft/io/format/npy_data.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {

RecordsImage::RecordsImage(const Named& arrays) {
  const std::vector<const NamedArray*> entries = sorted_by_key(arrays);
  if (entries.empty()) throw ValueError("a record needs at least one array");
  if (entries[0]->key.empty()) throw ValueError("a field needs a name");
  Description record('V', 0);
  record.is_record = true;
  for (const NamedArray* entry : entries) {
    const std::string subject = quote(entry->key);
    const Array& array = fields_.emplace_back(entry->value.array());
    if (array.ndim() == 0) throw ShapeError(message("{} is 0-d, and so has no rows", subject));
    count_ = fields_[0].shape()[0];
    if (array.shape()[0] != count_) {
      throw ShapeError(message("{} has {} rows, but {} has {}", subject, array.shape()[0],
                               quote(entries[0]->key), count_));
    }
    record.fields.push_back({entry->key, std::nullopt, saved_type(array.dtype(), subject),
                             sub_shape(array.shape(), 1, array.ndim()), record.itemsize});
    record.itemsize = checked_add(record.itemsize, record.fields.back().bytes());
  }
  record_size_ = record.itemsize;
  header_ = format_npy_header(record, {count_});
  eval(fields_);
}

void RecordsImage::write(const Sink& sink) const {
  sink(as_bytes(header_));
  if (record_size_ == 0) return;
  const int64_t step = kPieceSize / record_size_;
  if (step == 0) {
    for (int64_t row = 0; row < count_; ++row) {
      for (const Array& field : fields_) write_elements(field(row), sink);
    }
    return;
  }
  const Unwritten piece = allocate_bytes(std::min(step, count_) * record_size_);
  for (int64_t start = 0; start < count_; start += step) {
    const int64_t rows = std::min(step, count_ - start);
    std::byte* column = piece.bytes.data();
    for (const Array& field : fields_) {
      const Array part = on_host(prim::slice_axis(field, 0, start, start + rows));
      const Bytes bytes = bytes_of(part);
      const int64_t width = std::ssize(bytes) / rows;
      for (int64_t row = 0; row < rows; ++row) {
        std::copy_n(bytes.data() + row * width, width, column + row * record_size_);
      }
      column += width;
    }
    sink(piece.bytes.first(rows * record_size_));
  }
}

}  // namespace weft::detail::io
