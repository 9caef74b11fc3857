#pragma once

#include <memory>
#include <string>

#include "weft/array/types/description.h"
#include "weft/array/types/dtype.h"

// A DType is a number in one table of descriptions, so that it stays small and trivial to copy.
// The description of a record may be large, so the table drops one that nothing has held or used
// while 128 MiB of others were added. It keeps the number, for when that record comes again.
namespace weft::detail {

struct TypeEntry {
  DType dtype;
  std::string name;
  Description type;
};

// Keeps an entry in the table. Every node of a record dtype holds one.
using TypeRef = std::shared_ptr<const TypeEntry>;

// The same entry for equal descriptions.
TypeRef intern(const Description& type);

// A DTypeError if the entry has been dropped.
TypeRef entry_of(DType dtype);

// Valid while an array has `dtype`. NumPy has no bfloat16, which is described as float16 is.
inline const Description& describe(DType dtype) { return entry_of(dtype)->type; }

}  // namespace weft::detail
