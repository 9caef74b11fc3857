#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"

// A tree is an Array; a vector, array, tuple, pair or string-keyed map of trees; or a struct whose
// `fields()` returns a `std::tie` of trees. Transforms take and return trees.
//
// The structs that weft's functions return are trees, whose fields have the names of their members.
// Any other struct may name its fields, in their order:
//
//   static constexpr std::array field_names = {"weight", "bias"};
namespace weft {
namespace detail {

template <class T>
concept DeclaresFields = requires(T& tree) { tree.fields(); };
template <class T>
concept DeclaresNames = DeclaresFields<T> && requires { T::field_names; };

template <DeclaresFields T>
struct TreeFields<T> {
  static decltype(auto) of(T& tree) { return tree.fields(); }
};
template <DeclaresNames T>
struct TreeFields<T> {
  static decltype(auto) of(T& tree) { return tree.fields(); }
  static constexpr const auto& kNames = T::field_names;
};

template <class T>
concept HasFields = requires(T& tree) { TreeFields<T>::of(tree); };
template <class T>
concept HasNames = requires { TreeFields<T>::kNames; };
template <class T>
using FieldsOf = std::remove_cvref_t<decltype(TreeFields<T>::of(std::declval<T&>()))>;

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };
template <class T>
concept StringMap =
    requires { typename T::key_compare; } && std::same_as<typename T::key_type, std::string>;
template <class T>
concept Sequence = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
constexpr bool is_tree() {
  if constexpr (HasFields<T>) {
    return true;
  } else if constexpr (TupleLike<T>) {
    return []<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return (is_tree<std::remove_cvref_t<std::tuple_element_t<kIndex, T>>>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (StringMap<T>) {
    return is_tree<typename T::mapped_type>();
  } else if constexpr (Sequence<T>) {
    return is_tree<typename T::value_type>();
  } else {
    return std::same_as<T, Array>;
  }
}

template <class T>
concept Tree = is_tree<T>();

template <class... Leaves>
struct FirstStray : std::type_identity<Array> {};
template <class Leaf, class... Rest>
struct FirstStray<Leaf, Rest...>
    : std::conditional_t<std::same_as<Leaf, Array>, FirstStray<Rest...>, std::type_identity<Leaf>> {
};

// `Enclosing` are the structs on the way to `T`, which may hold more of their own kind.
template <class T, class... Enclosing>
constexpr auto find_stray() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return std::type_identity<Array>();
  } else if constexpr (HasFields<T>) {
    return find_stray<FieldsOf<T>, T, Enclosing...>();
  } else if constexpr (TupleLike<T>) {
    return []<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return FirstStray<
          typename decltype(find_stray<std::remove_cvref_t<std::tuple_element_t<kIndex, T>>,
                                       Enclosing...>())::type...>();
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (StringMap<T>) {
    return find_stray<typename T::mapped_type, Enclosing...>();
  } else if constexpr (Sequence<T>) {
    return find_stray<typename T::value_type, Enclosing...>();
  } else {
    return std::type_identity<std::conditional_t<std::derived_from<T, Array>, Array, T>>();
  }
}

// The first type within `Types` that keeps one of them from being a tree, or Array if none does.
// Unlike `Tree`, this looks into the fields of structs.
template <class... Types>
using Stray = typename FirstStray<typename decltype(find_stray<Types>())::type...>::type;

template <class... Types>
concept WholeTrees = std::same_as<Stray<Types...>, Array>;

// For `WholeTrees`, where an argument that is no tree is passed as it is.
template <class T>
using TreeOrArray = std::conditional_t<Tree<T>, T, Array>;

// Fails to compile, once for each type. Call it in the `else` of `if constexpr (WholeTrees<...>)`,
// so that no other error follows.
template <class T>
[[noreturn]] void refuse_stray() {
  if constexpr (std::is_arithmetic_v<T>) {
    static_assert(is_tree<T>(),
                  "a tree holds Arrays, not C++ numbers: keep the Array in place of its item(), or "
                  "make one with array()");
  } else {
    static_assert(is_tree<T>(),
                  "expected an Array, or a vector, array, tuple, pair, map or struct of them: give "
                  "a struct `auto fields() { return std::tie(a, b); }`");
  }
  __builtin_unreachable();
}

// The way from a tree's root to one of its parts. Each link lives on the stack of the visit.
struct TreePath {
  // Keys and positions, joined by dots.
  std::string name() const;

  const TreePath* parent = nullptr;  // Null for the root.
  const std::string* key = nullptr;  // Null for a position.
  size_t position = 0;
};

// Stands for the members of a struct that are not among its fields.
struct OtherMembers {};

// Trees are aligned alike, so no padding lies between fields.
template <class T>
constexpr bool has_other_members() {
  using Fields = FieldsOf<T>;
  if constexpr (TupleLike<Fields>) {
    return []<size_t... kIndex>(std::index_sequence<kIndex...>) {
      const size_t bytes = (sizeof(std::tuple_element_t<kIndex, Fields>) + ... + 0);
      return !std::is_empty_v<T> && sizeof(T) != bytes;
    }(std::make_index_sequence<std::tuple_size_v<Fields>>());
  } else {
    return sizeof(T) != sizeof(Fields);
  }
}

template <class T>
void check_names() {
  static_assert(std::size(TreeFields<T>::kNames) == std::tuple_size_v<FieldsOf<T>>,
                "field_names needs one name for each field that fields() ties");
}

// Calls `visit(array, path)` on each leaf, in order. If it can take them, it also gets
// `visit(path)` for each container that is empty, and `visit(OtherMembers())` where there are any.
template <class T, class Visit>
void for_each_leaf(const T& tree, const Visit& visit, const TreePath& path = {}) {
  size_t position = 0;
  if constexpr ((StringMap<T> || Sequence<T>) && std::invocable<Visit, const TreePath&>) {
    if (tree.empty()) visit(path);
  }
  if constexpr (HasFields<T>) {
    if constexpr (has_other_members<T>() && std::invocable<Visit, OtherMembers>)
      visit(OtherMembers());
    // A struct need not spell `fields()` twice; nothing is written through it here.
    const auto& fields = TreeFields<T>::of(const_cast<T&>(tree));
    if constexpr (HasNames<T>) {
      check_names<T>();
      const auto visit_field = [&](const auto& field) {
        const std::string name(TreeFields<T>::kNames[position++]);
        for_each_leaf(field, visit, {&path, &name});
      };
      std::apply([&](const auto&... each) { (visit_field(each), ...); }, fields);
    } else {
      for_each_leaf(fields, visit, path);
    }
  } else if constexpr (TupleLike<T>) {
    std::apply(
        [&](const auto&... parts) {
          (for_each_leaf(parts, visit, {&path, nullptr, position++}), ...);
        },
        tree);
  } else if constexpr (StringMap<T>) {
    for (const auto& [key, part] : tree) for_each_leaf(part, visit, {&path, &key});
  } else if constexpr (Sequence<T>) {
    for (const auto& part : tree) for_each_leaf(part, visit, {&path, nullptr, position++});
  } else if constexpr (std::derived_from<T, Array>) {
    visit(tree, path);
  } else {
    refuse_stray<T>();
  }
}

// `tree` with each leaf replaced by `replace(array, path)`.
template <class T, class Replace>
T map_leaves(T tree, const Replace& replace) {
  for_each_leaf(tree, [&](const Array& leaf, const TreePath& path) {
    const_cast<Array&>(leaf) = replace(leaf, path);
  });
  return tree;
}

// An argument that is not a tree has no leaves.
template <class T>
void append_leaves(const T& argument, std::vector<Array>& leaves) {
  if constexpr (Tree<T>) {
    for_each_leaf(argument, [&](const Array& leaf, const TreePath&) { leaves.push_back(leaf); });
  }
}

template <class T>
std::vector<Array> leaves_of(const T& tree) {
  std::vector<Array> leaves;
  for_each_leaf(tree, [&](const Array& leaf, const TreePath&) { leaves.push_back(leaf); });
  return leaves;
}

// The form of a tree, without the arrays, which may keep much else alive.
template <class T>
T form_of(T tree) {
  return map_leaves(std::move(tree), [](const Array&, const TreePath&) { return Array(); });
}

// `like` with the first of `leaves` in place of its own. Those are taken off the span.
template <class T>
T take_leaves(T like, std::span<const Array>& leaves) {
  return map_leaves(std::move(like), [&](const Array&, const TreePath&) {
    return std::exchange(leaves, leaves.subspan(1)).front();
  });
}

template <class T>
T with_leaves(T like, std::span<const Array> leaves) {
  return take_leaves(std::move(like), leaves);
}

// What a transform's function receives for an argument: a tree with other leaves, or else itself.
template <class T>
using Substituted = std::conditional_t<Tree<T>, T, const T&>;

template <class T>
Substituted<T> substitute(const T& argument, std::span<const Array>& leaves) {
  if constexpr (Tree<T>) {
    return take_leaves(argument, leaves);
  } else {
    return argument;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the call.
  }
}

// The default type of a transform's function. It lets an overloaded name such as `np::tanh` be one.
using Ufunc = Array (*)(const ArrayLike&);

// Arrays by the name of their place in a tree. Every failure is a ValueError that gives the name.
class NamedLeaves {
 public:
  NamedLeaves(const char* function, const Named& named);
  template <Tree T>
  NamedLeaves(const char* function, const T& tree) : function_(function) {
    for_each_leaf(tree, [&](const Array& leaf, const TreePath& path) { add(path.name(), leaf); });
  }

  // Removes the array for `path`.
  Array take(const TreePath& path);
  void check_all_taken() const;

  std::map<std::string, Array> arrays() && { return std::move(arrays_); }

 private:
  void add(const std::string& name, const Array& array);

  const char* function_;
  std::map<std::string, Array> arrays_;
};

}  // namespace detail

// A tree like `tree` whose leaves are `function(leaf, leaves in the same place of the others...)`.
// Trees that differ in their keys or lengths are a ValueError.
template <class Function, detail::Tree Tree, std::same_as<Tree>... Others>
Tree tree_map(const Function& function, const Tree& tree, const Others&... others) {
  const auto map_with = [&](auto... rest) {
    Tree result = detail::map_leaves(
        tree, [&](const Array& leaf, [[maybe_unused]] const detail::TreePath& path) {
          return Array(function(leaf, rest.take(path)...));
        });
    (rest.check_all_taken(), ...);
    return result;
  };
  return map_with(detail::NamedLeaves("tree_map", others)...);
}

// The leaves by name: keys, field names and positions, joined by dots. `savez` takes the result.
template <detail::Tree Tree>
std::map<std::string, Array> flatten_tree(const Tree& tree) {
  return detail::NamedLeaves("flatten_tree", tree).arrays();
}

// The inverse: a tree like `like`, with its leaves from `named`. A name that is missing or left
// over is a ValueError.
template <detail::Tree Tree>
Tree unflatten_tree(const Tree& like, const Named& named) {
  detail::NamedLeaves leaves("unflatten_tree", named);
  Tree tree = detail::map_leaves(
      like, [&](const Array&, const detail::TreePath& path) { return leaves.take(path); });
  leaves.check_all_taken();
  return tree;
}

}  // namespace weft
