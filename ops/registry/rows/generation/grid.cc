#include "weft/ops/generation/grid.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

// `[start, stop]`, `[start, stop, step]`, or a record with some of those members and `count`.
template <>
struct Reader<GridRange> {
  static constexpr Kinds kKinds = kList | kRecord;

  static GridRange read(const Value& value) {
    constexpr std::string_view kMembers[] = {"start", "stop", "step"};
    if (value.if_list() == nullptr) throw Mismatch("a range", value);
    const std::vector<Value>& items = *value.if_list();
    if (items.size() > 3 || (value.names().empty() && items.size() < 2)) {
      throw Mismatch("[start, stop, step]", value);
    }
    GridRange range;
    for (size_t i = 0; i < items.size(); ++i) {
      const std::string_view member = value.names().empty() ? kMembers[i] : value.names()[i];
      if (member == "start") {
        range.start = Reader<ArrayLike>::read(items[i]);
      } else if (member == "stop") {
        range.stop = Reader<ArrayLike>::read(items[i]);
      } else if (member == "step") {
        range.step = Reader<ArrayLike>::read(items[i]);
      } else if (member == "count") {
        range.count = Reader<Int>::read(items[i]);
      } else {
        throw Mismatch("a record of start, stop, and step or count", value);
      }
    }
    return range;
  }
};

namespace {

const Rows kRows = {
    WEFT_ROW(indices, "dimensions, dtype='int64'", Ints, DType),
    WEFT_ROW(ix_, "args", Arrays).view().shape_depends_on_data(),
    WEFT_ROW(meshgrid, "xi, *, sparse=False, indexing='xy'", Arrays, MeshgridOptions).view(),
    WEFT_ROW(mgrid, "ranges", std::vector<GridRange>).shape_depends_on_data(),
    WEFT_ROW(ogrid, "ranges", std::vector<GridRange>).shape_depends_on_data(),
    WEFT_ROW(sparse_indices, "dimensions, dtype='int64'", Ints, DType),
};

}  // namespace
}  // namespace weft::detail::registry
