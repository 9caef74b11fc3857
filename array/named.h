#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "weft/array/array_like.h"

namespace weft {

struct NamedArray {
  std::string key;
  ArrayLike value;
};

// Arrays with names: `{{"w", w}, {"b", b}}`, or anything that iterates over (key, array) pairs,
// such as a std::map. Unlike a map it keeps a repeated key, so that it can be refused.
class Named {
 public:
  Named(std::initializer_list<NamedArray> entries) : entries_(entries) {}
  Named(std::vector<NamedArray> entries) : entries_(std::move(entries)) {}
  template <class Pairs>
    requires requires(detail::Element<Pairs> pair) {
      NamedArray{std::string(pair.first), pair.second};
    }
  Named(const Pairs& pairs) {
    for (const auto& [key, value] : pairs) entries_.push_back({std::string(key), value});
  }

  const std::vector<NamedArray>& entries() const { return entries_; }

 private:
  std::vector<NamedArray> entries_;
};

}  // namespace weft
