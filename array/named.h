#pragma once

#include <initializer_list>
#include <string>
#include <tuple>  // For the specialisations of TreeFields.
#include <vector>

#include "weft/array/array_like.h"

namespace weft {

// One entry of a `Named`.
struct NamedArray {
  std::string key;
  ArrayLike value;
};

namespace detail {

template <class Pairs>
concept KeyedArrays =
    requires(Element<Pairs> pair) { NamedArray{std::string(pair.first), pair.second}; };

// What makes a struct a tree. A specialisation has `of(Struct&)`, which ties the fields, and may
// have their `kNames`. tools/api writes one for each struct that a public function returns.
template <class Struct>
struct TreeFields {};

}  // namespace detail

// Arrays with names: `{{"w", w}, {"b", b}}`, or anything that iterates over (key, array) pairs,
// such as a std::map. Unlike a map it keeps a repeated key, so that it can be refused.
class Named {
 public:
  Named(std::initializer_list<NamedArray> entries) : entries_(entries) {}
  Named(std::vector<NamedArray> entries) : entries_(std::move(entries)) {}
  template <detail::KeyedArrays Pairs>
  Named(const Pairs& pairs) {
    for (const auto& [key, value] : pairs) entries_.push_back({std::string(key), value});
  }

  const std::vector<NamedArray>& entries() const { return entries_; }

 private:
  std::vector<NamedArray> entries_;
};

}  // namespace weft
