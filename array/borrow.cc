#include "weft/array/borrow.h"

#include <cstdint>
#include <cstring>
#include <utility>

#include "weft/array/cpu/backend.h"
#include "weft/array/host.h"
#include "weft/array/ir/node.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

class Loan {
 public:
  explicit Loan(std::function<void()> end) : end_(std::move(end)) {}
  Loan(Loan&& other) noexcept : end_(std::exchange(other.end_, nullptr)) {}
  ~Loan() {
    if (end_) end_();
  }

 private:
  std::function<void()> end_;
};

class BorrowedBuffer final : public Buffer {
 public:
  BorrowedBuffer(const std::byte* data, int64_t bytes, Owner owner, Loan loan)
      : Buffer(const_cast<std::byte*>(data), bytes, owner), loan_(std::move(loan)) {}

 private:
  Loan loan_;
};

}  // namespace

Array borrow_host(const std::byte* data, const Shape& shape, const Dims& strides, DType dtype,
                  std::function<void()> release, Buffer::Owner owner) {
  Loan loan(std::move(release));
  const int64_t itemsize = dtype.itemsize();
  if (strides.size() != shape.size()) {
    throw ValueError(message("got {} strides for shape {}", strides.size(), shape));
  }
  if (checked_size(shape, itemsize) * itemsize == 0) return allocate_host(shape, dtype).array;

  // The buffer runs from the lowest element to the highest.
  Layout layout(shape);
  layout.strides = strides;
  int64_t elements = 1;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t steps = shape[axis] - 1;
    const int64_t reach = checked_multiply(strides[axis], strides[axis] < 0 ? -steps : steps);
    elements = checked_add(elements, reach);
    if (strides[axis] < 0) layout.offset += reach;
  }
  const int64_t bytes = checked_multiply(elements, itemsize);
  const std::byte* lowest = data - layout.offset * itemsize;

  BufferRef buffer;
  if (reinterpret_cast<uintptr_t>(lowest) % word_dtype(itemsize).itemsize() == 0) {
    buffer = BufferRef::adopt(new BorrowedBuffer(lowest, bytes, owner, std::move(loan)));
  } else {
    buffer = cpu::backend().allocate(bytes);
    std::memcpy(buffer->data(), lowest, bytes);
  }
  return Array(make_constant(dtype, std::move(layout), std::move(buffer), cpu::backend()));
}

}  // namespace weft::detail
