#include "weft/array/print/print.h"

#include <atomic>
#include <ostream>
#include <utility>

#include "weft/array/base/fork.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/prim/inspect.h"
#include "weft/array/prim/snapshot.h"
#include "weft/array/print/brackets.h"
#include "weft/array/print/elements.h"
#include "weft/array/types/message.h"

namespace weft {
namespace {

using detail::Printer;

constinit std::atomic<Printer> process_printer = nullptr;

void*& printer_slot(std::ostream& stream) {
  return stream.pword(detail::lazy_global([] { return std::ios_base::xalloc(); }));
}

// The elements that printing shows, in C order but under another shape.
Array snapshot_of_edges(const Array& array) {
  const detail::Layout& whole = detail::prim::layout_of(array);
  detail::Layout edges;
  edges.offset = whole.offset;
  // Leaving out axes of extent one keeps the rank within its limit.
  const auto add_axis = [&](int64_t extent, int64_t stride) {
    if (extent == 1) return;
    edges.shape.push_back(extent);
    edges.strides.push_back(stride);
  };
  for (int axis = 0; axis < array.ndim(); ++axis) {
    const int64_t extent = whole.shape[axis];
    const int64_t stride = whole.strides[axis];
    // An abridged axis becomes two: which end, and which entry there.
    const bool abridged = detail::is_abridged(whole.shape, axis);
    if (abridged) add_axis(2, (extent - detail::kEdgeItems) * stride);
    add_axis(abridged ? detail::kEdgeItems : extent, stride);
  }
  return detail::snapshot(array, std::move(edges));
}

}  // namespace

std::string detail::format_array(const Array& array, const PrintOptions& options) {
  if (options.precision < 0) {
    throw ValueError(message("precision must not be negative, got {}", options.precision));
  }
  if (array.size() == 0) return "[]";
  const Array shown = snapshot_of_edges(array);
  if (array.ndim() == 0) return format_each(shown, Strings::kAsPrinted)[0];
  return arrange_in_brackets(format_elements(shown, options), array.shape(),
                             options.max_line_width);
}

void detail::set_stream_printer(std::ostream& stream, Printer printer) {
  printer_slot(stream) = reinterpret_cast<void*>(printer);
}

void detail::set_process_printer(Printer printer) { process_printer = printer; }

std::ostream& operator<<(std::ostream& stream, const Array& array) {
  const detail::OpScope scope("print");
  auto printer = reinterpret_cast<Printer>(printer_slot(stream));
  if (printer == nullptr) printer = process_printer;
  const std::string text = printer != nullptr ? printer(array) : detail::format_array(array);
  // A field width is used up, as by any other value, but pads nothing.
  if (stream.width() != 0) stream.width(0);
  return stream << text;
}

}  // namespace weft
