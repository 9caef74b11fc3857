#include "weft/io/text.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"
#include "weft/io/table/read.h"
#include "weft/io/table/write.h"

namespace weft {

using detail::OpScope;
namespace io = detail::io;

Array loadtxt(const Input& fname, const LoadtxtOptions& options) {
  const OpScope scope("loadtxt");
  if (options.ndmin < 0 || options.ndmin > 2) {
    throw ValueError(detail::message("ndmin must be 0, 1 or 2, got {}", options.ndmin.value));
  }
  const Array table = detail::on_current_device(io::read_table(fname, options).values);
  return io::arrange_axes(table, options);
}

void savetxt(const Output& fname, const ArrayLike& x, const SavetxtOptions& options) {
  const OpScope scope("savetxt");
  const Array array = x.array();
  if (detail::is_opaque(array.dtype())) detail::refuse_opaque(array.dtype());
  if (array.ndim() != 1 && array.ndim() != 2) {
    throw ShapeError(detail::message("a table has one or two axes, got shape {}", array.shape()));
  }
  io::write_table(fname, array.ndim() == 1 ? array.reshape({array.size(), 1}) : array, options);
}

}  // namespace weft
