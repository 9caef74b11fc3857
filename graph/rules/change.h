#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// A tangent, or the sum of the cotangents that have arrived, as it crosses into a traced function
// or out of one. See Cotangent for the support. Both arrays have the shape of the value.
struct Change {
  std::optional<Array> value;  // None if it is zero, and structurally so.
  bool tracks_support = false;
  std::optional<Array> support;
};
using Changes = std::vector<Change>;

// All that a traced function assumes of a Change.
struct Form {
  static Form of(const Change& change) {
    return {change.value.has_value(), change.tracks_support, change.support.has_value()};
  }

  bool has_value = false;
  bool tracks_support = false;
  bool has_support = false;

  bool operator==(const Form&) const = default;
};
using Forms = std::vector<Form>;

Forms forms_of(std::span<const Change> changes);
std::string key_of(std::span<const Form> forms);

// The least form that can hold either, as the carry of a loop or the result of a branch must.
// Without `tracks_support`, structural zeros become plain ones.
Form join(Form a, Form b, bool tracks_support);

// These three agree on the arrays that stand for changes of given forms. Each change is that of a
// value of its type, and has that form or a lesser one.
Leaves arrays_of(std::span<const Change> changes, std::span<const Form> forms,
                 std::span<const ArrayType> types);
Types types_of(std::span<const Form> forms, std::span<const ArrayType> types);
// It takes them off the front of `arrays`.
Changes take_changes(std::span<const Form> forms, LeafSpan& arrays);

// The arrays that they hold.
Leaves arrays_of(std::span<const Change> changes);

}  // namespace weft::detail
