#include "weft/wasm/bridge/records.h"

#include <algorithm>

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"
#include "weft/ops/registry/spelling.h"

namespace weft::detail::registry {

Named Reader<Named>::read(const Value& value) {
  const std::vector<Value>* items = value.if_list();
  if (items == nullptr || items->size() != value.names().size()) {
    throw Mismatch("arrays by name", value);
  }
  std::vector<NamedArray> entries;
  entries.reserve(items->size());
  for (size_t i = 0; i < items->size(); ++i) {
    entries.push_back({value.names()[i], Reader<ArrayLike>::read((*items)[i])});
  }
  return entries;
}

Value entries_of(const std::map<std::string, Array>& arrays) {
  std::vector<Value> entries;
  entries.reserve(arrays.size());
  for (const auto& [name, array] : arrays) entries.push_back(Value::list({name, array}));
  return Value::list(std::move(entries));
}

const Value* OptionReader::find(std::string_view name) {
  known_.push_back(name);
  return std::ranges::count(given_.names(), name) > 0 ? &given_[name] : nullptr;
}

void OptionReader::reject(std::string_view name, const Mismatch& mismatch) const {
  const OpScope scope(function_);
  throw DTypeError(message("{} {}", name, mismatch.what()));
}

void OptionReader::finish() const {
  const OpScope scope(function_);
  if (given_.if_list() == nullptr) throw Mismatch("an object of options", given_);
  for (const std::string& name : given_.names()) {
    if (std::ranges::count(known_, name) == 0) {
      throw ValueError(message("has no parameter {:?}{}", name, suggestion(name, known_)));
    }
  }
}

}  // namespace weft::detail::registry
