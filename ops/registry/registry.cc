#include "weft/ops/registry/registry.h"

#include <stdexcept>

#include "weft/array/types/message.h"
#include "weft/ops/registry/spelling.h"

namespace weft::detail::registry {
namespace {

// Never destroyed: nodes and errors keep pointers to the names.
Table& table() {
  static Table& table = *new Table;
  return table;
}

}  // namespace

const Table& functions() { return table(); }

const Function& find(std::string_view name) {
  if (const auto found = table().find(name); found != table().end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [known, function] : table()) names.push_back(known);
  throw ValueError(message("no function is named {:?}{}", name, suggestion(name, names)));
}

void add(Function function) {
  const std::string name = function.name;
  if (!table().emplace(name, std::move(function)).second) {
    throw std::logic_error(message("{} has two rows", name));
  }
}

}  // namespace weft::detail::registry
