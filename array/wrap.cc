#include "weft/array/wrap.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/borrow.h"

namespace weft::detail {

Array wrap_bytes(std::span<const std::byte> bytes, DType dtype, const Ints& shape,
                 std::function<void()> release) {
  const OpScope scope("wrap");
  const int64_t count = std::ssize(bytes) / dtype.itemsize();
  const auto owner = release ? Buffer::Owner::kUser : Buffer::Owner::kVolatile;
  return borrow_host(bytes.data(), {count}, {1}, dtype, std::move(release), owner).reshape(shape);
}

}  // namespace weft::detail
