#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/ops/registry/function.h"

namespace weft::detail::registry {

// Makes a parameter of type T from a Value. A specialisation has
//
//   static constexpr Kinds kKinds = ...;   // What it accepts.
//   static T read(const Value& value);     // May refer to `value`. Throws Mismatch.
//
// Those of the types that ops/ defines are in readers.h.
template <class T>
struct Reader;

template <class T>
T read(const Value& value) {
  return Reader<T>::read(value);
}

// A value of the wrong kind: `Mismatch("an integer", value)`.
class Mismatch : public DTypeError {
 public:
  Mismatch(std::string_view expected, const Value& value);
};

// The items of a list.
const std::vector<Value>& items_of(const Value& value);

#define WEFT_READER(Type, kinds)           \
  template <>                              \
  struct Reader<Type> {                    \
    static constexpr Kinds kKinds = kinds; \
    static Type read(const Value& value);  \
  }

WEFT_READER(bool, kBool);
WEFT_READER(Int, kInteger);
WEFT_READER(double, kFloat);
WEFT_READER(std::string_view, kString);
WEFT_READER(std::string, kString);
WEFT_READER(DType, kDType);
WEFT_READER(Ints, kInteger | kIntegers);
WEFT_READER(Axes, kInteger | kIntegers | kNone);
WEFT_READER(Array, kArray);
WEFT_READER(ArrayLike, kArray);
WEFT_READER(OptionalArray, kArray | kNone);
WEFT_READER(Arrays, kArrays);

#undef WEFT_READER

template <class T>
struct Reader<std::optional<T>> {
  static constexpr Kinds kKinds = Reader<T>::kKinds | kNone;
  static std::optional<T> read(const Value& value) {
    if (value.is_none()) return none;
    return Reader<T>::read(value);
  }
};

template <class T>
struct Reader<std::vector<T>> {
  static constexpr Kinds kKinds = (Reader<T>::kKinds & kArray) != 0 ? kArrays
                                  : Reader<T>::kKinds == kInteger   ? kIntegers
                                                                    : kList;
  static std::vector<T> read(const Value& value) {
    std::vector<T> items;
    for (const Value& item : items_of(value)) items.push_back(Reader<T>::read(item));
    return items;
  }
};

template <class T>
struct Reader<std::pair<T, T>> {
  static constexpr Kinds kKinds = Reader<std::vector<T>>::kKinds;
  static std::pair<T, T> read(const Value& value) {
    const std::vector<Value>& items = items_of(value);
    if (items.size() != 2) throw Mismatch("a pair", value);
    return {Reader<T>::read(items[0]), Reader<T>::read(items[1])};
  }
};

// Hands the value over as it is, to an adapter that chooses between overloads.
template <Kinds kAccepted>
struct OneOf : Value {};

template <Kinds kAccepted>
struct Reader<OneOf<kAccepted>> {
  static constexpr Kinds kKinds = kAccepted;
  static OneOf<kAccepted> read(const Value& value) { return {value}; }
};

}  // namespace weft::detail::registry
