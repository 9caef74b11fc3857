#include "weft/graph/tree.h"

#include "weft/array/prim.h"

namespace weft::detail {

std::string TreePath::name() const {
  std::string joined;
  for (const TreePath* link = this; link->parent != nullptr; link = link->parent) {
    if (link != this) joined.insert(0, ".");
    joined.insert(0, link->key != nullptr ? *link->key : std::to_string(link->position));
  }
  return joined;
}

NamedLeaves::NamedLeaves(const char* function, const Named& named) : function_(function) {
  for (const auto& [name, value] : named.entries()) add(name, value.array());
}

void NamedLeaves::add(const std::string& name, const Array& array) {
  const OpScope scope(function_);
  if (!arrays_.emplace(name, array).second) {
    throw ValueError(message("two arrays have the name {:?}", name));
  }
}

Array NamedLeaves::take(const TreePath& path) {
  const OpScope scope(function_);
  auto entry = arrays_.extract(path.name());
  if (!entry) throw ValueError(message("no array was given for {:?}", path.name()));
  return std::move(entry.mapped());
}

void NamedLeaves::check_all_taken() const {
  const OpScope scope(function_);
  if (!arrays_.empty()) {
    throw ValueError(message("the tree has no place for {:?}", arrays_.begin()->first));
  }
}

}  // namespace weft::detail
