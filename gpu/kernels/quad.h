#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu {

// Threads move four neighbouring elements at a time, which is one access if they are aligned.
inline constexpr int kQuad = 4;
using Quad = std::array<Value, kQuad>;

inline Quad repeated(Value value) { return {value, value, value, value}; }

// The lesser of `most` and a positive number, as a constant where that is known.
inline Value count_up_to(int most, Value left) { return most == 1 ? 1 : lesser(left, most); }

// Variables that a loop goes through by turning them, since it cannot index them. All start at
// zero.
class ShiftRegister {
 public:
  ShiftRegister(Type type, int size) {
    variables_.reserve(size);
    for (int i = 0; i < size; ++i) variables_.emplace_back(constant(type, 0));
  }

  const Variable& operator[](int i) const { return variables_[i]; }

  // Both move each value to the variable before it.
  void push(Value last) const {
    for (size_t i = 1; i < variables_.size(); ++i) variables_[i - 1] = variables_[i];
    variables_.back() = last;
  }
  Value pop() const {
    const Value first = variables_[0];
    push(first);
    return first;
  }

 private:
  std::vector<Variable> variables_;
};

class QuadVariable : public ShiftRegister {
 public:
  explicit QuadVariable(Type type) : ShiftRegister(type, kQuad) {}
  explicit QuadVariable(const Quad& first) : QuadVariable(first[0].type()) { set(first); }

  Quad get() const { return {(*this)[0], (*this)[1], (*this)[2], (*this)[3]}; }
  void set(const Quad& values) const {
    for (int lane = 0; lane < kQuad; ++lane) (*this)[lane] = values[lane];
  }

  // After `count` pushes: those values first.
  Quad pushed(int count) const {
    Quad quad = get();
    std::ranges::rotate(quad, quad.end() - count);
    return quad;
  }
};

}  // namespace weft::detail::gpu
