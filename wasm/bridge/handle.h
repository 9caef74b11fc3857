#pragma once

#include <cstdint>
#include <utility>

#include "weft/array/capture.h"
#include "weft/ops/registry/reader.h"

// Objects that JavaScript owns, and knows by their address.
namespace weft::detail::registry {

struct Owned {
  virtual ~Owned() = default;
};

template <class T>
struct OwnedValue final : Owned {
  explicit OwnedValue(T value) : value(std::move(value)) {}

  T value;
};

template <class T>
T& owned_at(uintptr_t address) {
  return reinterpret_cast<OwnedValue<T>*>(address)->value;  // NOLINT(performance-no-int-to-ptr)
}

// A result that JavaScript must release.
template <class T>
uintptr_t hand_over(T value) {
  return reinterpret_cast<uintptr_t>(new OwnedValue<T>(std::move(value)));
}

// The same for a generator or an optimizer. Only the collector will know whether one that a traced
// function makes is a temporary, whose state each call must start afresh.
template <class T>
uintptr_t hand_over_stateful(T value) {
  CaptureScope::note_side_effect();
  return hand_over(std::move(value));
}

// A parameter that takes what `hand_over` gave.
template <class T>
using Handle = OwnedValue<T>*;

template <class T>
struct Reader<OwnedValue<T>*> {
  static constexpr Kinds kKinds = kInteger;
  static Handle<T> read(const Value& value) {
    const auto address = static_cast<uintptr_t>(Reader<Int>::read(value).value);
    return reinterpret_cast<Handle<T>>(address);  // NOLINT(performance-no-int-to-ptr)
  }
};

}  // namespace weft::detail::registry
