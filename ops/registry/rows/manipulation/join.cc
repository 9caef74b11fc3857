#include "weft/ops/manipulation/join.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(append, "arr, values, axis=None", ArrayLike, ArrayLike, OptionalInt),
    WEFT_ROW(column_stack, "tup", Arrays),
    WEFT_ROW(concatenate, "arrays, axis=0, *, dtype=None", Arrays, OptionalInt, DTypeOptions),
    WEFT_ROW(dstack, "tup", Arrays),
    WEFT_ROW(hstack, "tup, *, dtype=None", Arrays, DTypeOptions),
    WEFT_ROW(stack, "arrays, axis=0, *, dtype=None", Arrays, Int, DTypeOptions),
    WEFT_ROW(vstack, "tup, *, dtype=None", Arrays, DTypeOptions),
};

}  // namespace
}  // namespace weft::detail::registry
