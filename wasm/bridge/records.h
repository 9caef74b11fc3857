#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weft/ops/registry/reader.h"

// JavaScript's plain objects, as named arrays and as options.
namespace weft::detail::registry {

template <>
struct Reader<Named> {
  static constexpr Kinds kKinds = kRecord;
  static Named read(const Value& value);
};

// A list of (name, array) pairs. An empty record could not be told from an empty list.
Value entries_of(const std::map<std::string, Array>& arrays);

// Fills in an options struct that has more members than a row can describe.
class OptionReader {
 public:
  OptionReader(const char* function, const Value& given) : function_(function), given_(given) {}

  // Leaves `member` as it is unless the option was given.
  template <class T>
  OptionReader& take(std::string_view name, T& member) {
    try {
      if (const Value* value = find(name)) member = read<T>(*value);
    } catch (const Mismatch& mismatch) {
      reject(name, mismatch);
    }
    return *this;
  }

  // An option that was not taken is a ValueError.
  void finish() const;

 private:
  const Value* find(std::string_view name);
  [[noreturn]] void reject(std::string_view name, const Mismatch& mismatch) const;

  const char* function_;
  const Value& given_;
  std::vector<std::string_view> known_;
};

}  // namespace weft::detail::registry
