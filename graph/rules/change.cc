#include "weft/graph/rules/change.h"

#include "weft/graph/rules/staging.h"

namespace weft::detail {

Forms forms_of(std::span<const Change> changes) {
  Forms forms;
  for (const Change& change : changes) forms.push_back(Form::of(change));
  return forms;
}

std::string key_of(std::span<const Form> forms) {
  std::string key;
  for (const auto [has_value, tracks_support, has_support] : forms) {
    key += static_cast<char>('0' + (has_value ? 1 : 0) + (tracks_support ? 2 : 0) +
                             (has_support ? 4 : 0));
  }
  return key + ';';
}

Form join(Form a, Form b, bool tracks_support) {
  if (!a.has_value && !b.has_value) return {false, tracks_support, false};
  const auto has_zeros = [](Form form) { return !form.has_value || form.has_support; };
  const bool is_masked = tracks_support && (has_zeros(a) || has_zeros(b));
  return {true, is_masked, is_masked};
}

Leaves arrays_of(std::span<const Change> changes, std::span<const Form> forms,
                 std::span<const ArrayType> types) {
  Leaves arrays;
  for (size_t i = 0; i < forms.size(); ++i) {
    const auto& [value, tracks_support, support] = changes[i];
    const ArrayType mask = {bool_, types[i].shape, types[i].backend};
    if (forms[i].has_value) arrays.push_back(value ? *value : filled(types[i], 0));
    if (forms[i].has_support) arrays.push_back(support ? *support : filled(mask, value ? 1 : 0));
  }
  return arrays;
}

Types types_of(std::span<const Form> forms, std::span<const ArrayType> types) {
  Types all;
  for (size_t i = 0; i < forms.size(); ++i) {
    if (forms[i].has_value) all.push_back(types[i]);
    if (forms[i].has_support) all.push_back({bool_, types[i].shape, types[i].backend});
  }
  return all;
}

Changes take_changes(std::span<const Form> forms, LeafSpan& arrays) {
  Changes changes(forms.size());
  for (size_t i = 0; i < forms.size(); ++i) {
    changes[i].tracks_support = forms[i].tracks_support;
    if (forms[i].has_value) changes[i].value = take(arrays, 1)[0];
    if (forms[i].has_support) changes[i].support = take(arrays, 1)[0];
  }
  return changes;
}

Leaves arrays_of(std::span<const Change> changes) {
  Leaves arrays;
  for (const auto& [value, tracks_support, support] : changes) {
    if (value) arrays.push_back(*value);
    if (support) arrays.push_back(*support);
  }
  return arrays;
}

}  // namespace weft::detail
