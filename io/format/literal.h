#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace weft::detail::io {

// A Python literal, as a checked view of its UTF-8 source. Nothing is evaluated, and no tree is
// built, so memory does not grow with the number of items.
class Literal {
 public:
  enum class Kind : uint8_t { kString, kInteger, kBool, kNone, kTuple, kList, kDict };

  // `source` must outlive the result. Anything but one literal is a Fault.
  static Literal parse(std::string_view source);

  Kind kind() const { return kind_; }
  std::string_view source() const { return source_; }

  // Each of these needs the matching kind.
  std::string string() const;
  std::optional<int64_t> integer() const;  // Nothing if it does not fit.
  bool boolean() const { return source_ == "True"; }

  // Visits the items of a tuple or list, or a dict's keys and values in turn.
  using Visitor = std::function<void(const Literal& item, int64_t position)>;
  void for_each(const Visitor& visit) const;

 private:
  class Parser;

  Literal(Kind kind, std::string_view source) : kind_(kind), source_(source) {}

  Kind kind_;
  std::string_view source_;
};

}  // namespace weft::detail::io
