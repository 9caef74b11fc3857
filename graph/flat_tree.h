#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

// Trees as loops and branches take them apart. Those compare one tree with another by its names.
namespace weft::detail {

struct FlatTree {
  std::vector<Array> leaves;
  std::vector<std::string> names;  // Of each leaf, as `flatten_tree` gives it.
};

using TreeFunction = std::function<FlatTree(std::span<const Array>)>;

// What a number that is given for a tree becomes.
template <class T>
using AsTree = std::conditional_t<Number<T>, Array, T>;

template <class T>
AsTree<T> as_tree(const T& value) {
  if constexpr (Number<T>) {
    return array(value);
  } else {
    return value;
  }
}

// `none` has no leaves.
template <class T>
FlatTree flatten(const T& tree) {
  FlatTree flat;
  if constexpr (WholeTrees<T>) {
    for_each_leaf(tree, [&](const Array& leaf, const TreePath& path) {
      flat.leaves.push_back(leaf);
      flat.names.push_back(path.name());
    });
  } else if constexpr (!std::same_as<T, std::nullopt_t>) {
    refuse_stray<Stray<T>>();
  }
  return flat;
}

// `with_leaves`, but what is no tree stays as it is.
template <class T>
T unflatten(const T& like, std::span<const Array> leaves) {
  return substitute(like, leaves);
}

}  // namespace weft::detail
