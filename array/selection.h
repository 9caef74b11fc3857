#pragma once

#include <span>
#include <string>
#include <vector>

#include "weft/array/index.h"
#include "weft/array/ir/primitive.h"
#include "weft/array/prim/call.h"

namespace weft::detail {

struct CallRecord;

// An index, as an argument of an OpScope. Its arrays are operands, and the attribute "index" is all
// of it as Python writes it: "0, 1:, array".
struct IndexList {
  std::span<const Index> indices;
};
const Array* find_array(const IndexList& list, ArrayTest test);
void add_argument(CallRecord& call, const IndexList& list);

// NumPy's indexing rules, applied to one shape.
//
// Integers and slices cut out a region. Index arrays, of which a mask is one for each of its axes,
// broadcast to a block of axes that stands in for theirs: in their place if they are adjacent, and
// else at the front.
class Selection {
 public:
  Selection(const Shape& source, std::span<const Index> indices);

  // The mask, if that is all that `indices` holds and it has the shape `source`.
  static const Array* sole_mask(const Shape& source, std::span<const Index> indices);

  // Whether `indices` may select an element twice. Only a list of integers can.
  static bool may_repeat(std::span<const Index> indices);

  // The array that `index` is, or null.
  static const Array* array_in(const Index& index);
  static std::string text_of(const Index& index);

  const Shape& shape() const { return shape_; }

  Array read(const Array& source) const;

  // `value` has the dtype of `target`, and broadcasts to `shape()` once its leading ones are gone.
  void write(Array& target, const Array& value) const;

  // Combines each of `values`, which broadcast to `shape()`, into its element of `target`. If their
  // dtype is wider, each element is computed in it and narrowed once. Needs an index array.
  void accumulate(Array& target, const Array& values, Combine combine) const;

 private:
  // What has become of one axis of the source.
  enum class Use : uint8_t { kDropped, kSliced, kGathered };

  static int axes_consumed(const Index& index);
  void take_axis(Use use, int64_t start, int64_t step, int64_t extent);
  void take_whole_axes(int count);
  void take_slice(const Slice& slice);
  void take_array(const Array& array);
  void widen_block(const Shape& shape);

  Dims axes_used(Use use) const;
  Shape extents_of(const Dims& axes) const;
  std::vector<Array> block_indices() const;
  Array first_occurrences() const;
  Array combined(const Array& source, const Array& updates, Combine combine) const;
  void scatter(Array& target, const Array& updates, Combine combine) const;

  const Shape source_;
  SmallVector<Use, 4> uses_;
  Subarray region_;
  Shape extents_;                // Of the region.
  std::vector<Array> gathered_;  // An index for each gathered axis.
  Shape block_;
  int block_position_ = 0;       // In the result,
  int sliced_before_block_ = 0;  // and not counting new axes.
  Shape shape_;
};

}  // namespace weft::detail
