#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::detail::io {

// A Python literal, read as data: nothing is evaluated. It is a node of a LiteralTree, in which its
// items follow it.
class Literal {
 public:
  enum class Kind : uint8_t { kString, kInteger, kBool, kNone, kTuple, kList, kDict };

  class Iterator {
   public:
    explicit Iterator(const Literal* node) : node_(node) {}

    const Literal& operator*() const;
    Iterator& operator++() {
      node_ += 1 + node_->descendants_;
      return *this;
    }
    friend bool operator==(const Iterator& a, const Iterator& b) = default;

   private:
    const Literal* node_;
  };

  Literal() = default;
  Literal(Literal&&) = default;  // For the tree. Anywhere else a node would lose its items.

  Kind kind() const { return kind_; }
  std::string_view source() const { return {start_, length_}; }

  // Each of these needs the matching kind.
  std::string string() const;
  std::optional<int64_t> integer() const;  // Nothing if it does not fit.
  bool boolean() const { return source() == "True"; }

  // The items of a tuple or list, or a dict's keys and values in turn. Other kinds have none.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + 1 + descendants_); }

 private:
  friend class LiteralTree;

  // Packed, since a hostile header makes millions.
  const char* start_ = nullptr;
  uint32_t length_ = 0;
  uint32_t descendants_ : 23 = 0;
  bool only_groups_ : 1 = false;  // Brackets as in `(3)`, which is just 3.
  Kind kind_ = Kind::kNone;
};

class LiteralTree {
 public:
  // `source` is UTF-8, and must outlive the tree. Anything but one literal is a Fault.
  explicit LiteralTree(std::string_view source);

  const Literal& root() const { return *Literal::Iterator(nodes_.data()); }

 private:
  class Parser;

  std::vector<Literal> nodes_;
};

}  // namespace weft::detail::io
