#pragma once

#include "weft/array/handle.h"
#include "weft/array/types/layout.h"

// Views for looking at an array. Each computes its argument and shares its memory, but no trace
// follows the view, so work on it leaves no mark on a graph or a gradient.
namespace weft::detail {

Array snapshot(const Array& array);

// The elements that `layout` picks from the array's buffer. It must pick only the array's own.
Array snapshot(const Array& array, Layout layout);

// The elements in the order that is quickest to read: axes are sorted by stride, and each along
// which the array was broadcast is cut to one entry.
Array snapshot_as_stored(const Array& array);

}  // namespace weft::detail
