#pragma once

#include "weft/array/array.h"
#include "weft/array/ir/trace.h"

namespace weft::detail {

// An operation as the rules see it, in Arrays. A value that derivative_reads.h does not list may be
// only a shadow.
struct Operation {
  explicit Operation(const TapeEntry& entry) : result(entry.results[0]) {
    for (Node* operand : entry.recipe->operands()) operands.emplace_back(NodeRef::share(operand));
  }

  Operation(std::span<const Array> given, Array result) : result(std::move(result)) {
    operands.append(given);
  }

  std::span<const Array> operands_from(int first) const {
    return {operands.begin() + first, operands.end()};
  }

  // Where an operand of a Concatenate begins along `axis`.
  int64_t start_of(int operand, int axis) const {
    while (starts_.size() <= operand) {
      starts_.push_back(starts_.back() + operands[starts_.size() - 1].shape()[axis]);
    }
    return starts_[operand];
  }

  Array result;  // The first.
  SmallVector<Array, kMaxArity> operands;

 private:
  mutable Dims starts_ = {0};
};

}  // namespace weft::detail
