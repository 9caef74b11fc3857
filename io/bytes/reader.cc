#include "weft/io/bytes/reader.h"

#include <algorithm>

#include "weft/array/borrow.h"
#include "weft/array/types/layout.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

void check_length(int64_t expected, int64_t present, std::string_view what) {
  if (present < expected) {
    fail("the {} is short: {} bytes expected, {} present", what, expected, present);
  }
}

}  // namespace

Unwritten Reader::read_array(const Shape& shape, DType dtype) {
  const int64_t count = element_count(shape) * dtype.itemsize();
  if (remaining()) {
    require(count, "data");
    Unwritten result = allocate_host(shape, dtype);
    read(result.bytes);
    return result;
  }
  const auto spool = std::make_shared<Spool>();
  spool->fill(*this, count);
  check_length(count, spool->size(), "data");
  return adopt_array(spool->bytes().data(), shape, dtype, spool);
}

std::string Reader::read_up_to(int64_t count) {
  Spool spool;
  spool.fill(*this, count);
  return std::string(as_text(spool.bytes()));
}

std::string Reader::read_exactly(int64_t count, std::string_view what) {
  require(count, what);
  std::string text = read_up_to(count);
  check_length(count, std::ssize(text), what);
  return text;
}

void Reader::require(int64_t count, std::string_view what) const {
  check_length(count, remaining().value_or(count), what);
}

int64_t RangeReader::read(MutableBytes bytes) {
  const int64_t count = std::min<int64_t>(std::ssize(bytes), end_ - position_);
  storage_.read(advance(count), bytes.first(count));
  return count;
}

// Unlike a vector, realloc neither clears new memory nor, for large blocks, copies the old.
void Spool::fill(Reader& reader, int64_t limit) {
  constexpr int64_t kFirstStep = 64 << 10;
  while (size_ < limit) {
    const int64_t step = std::min(std::max(size_ / 2, kFirstStep), limit - size_);
    void* larger = size_ + step <= PTRDIFF_MAX ? std::realloc(data_, size_ + step) : nullptr;
    if (larger == nullptr) {
      throw MemoryError(message("cannot allocate {} bytes on the CPU", size_ + step));
    }
    data_ = static_cast<std::byte*>(larger);
    const int64_t count = reader.read(MutableBytes(data_ + size_, step));
    size_ += count;
    if (count < step) return;
  }
}

void Spool::read(int64_t offset, MutableBytes bytes) const {
  std::copy_n(data_ + offset, bytes.size(), bytes.data());
}

Unwritten adopt_array(std::byte* data, const Shape& shape, DType dtype,
                      std::shared_ptr<const void> owner) {
  Array array = borrow_host(data, shape, Layout(shape).strides, dtype,
                            [owner = std::move(owner)]() mutable { owner.reset(); });
  // Not always `data`, which is copied if it is unaligned.
  const Bytes bytes = bytes_of(array);
  return {std::move(array), {const_cast<std::byte*>(bytes.data()), bytes.size()}};
}

}  // namespace weft::detail::io
