#pragma once

#include <cstdint>
#include <span>

#include "weft/array/base/origin.h"
#include "weft/array/base/small_vector.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/primitive.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/layout.h"

namespace weft::detail {

// A computation without its data: inputs, equations in an order in which they can run, and
// outputs. It refers to no node and no buffer, so equal functions can share a plan.
class Function {
 public:
  using ValueId = int;
  using ValueIds = SmallVector<ValueId, kMaxArity>;

  struct Value {
    const Shape& shape() const { return layout.shape; }
    int64_t bytes() const { return size * dtype.itemsize(); }
    ArrayType type() const { return {dtype, shape(), backend}; }
    bool is_input() const { return equation < 0; }

    DType dtype;
    int64_t size;
    Layout layout;  // An input's offset is zero: each run says where its first element is.
    Backend* backend;
    int equation;     // The one that makes it, if it is no input.
    ValueId storage;  // The value whose memory `layout` describes: itself, unless it is a view.

    bool operator==(const Value&) const = default;
  };

  struct Equation {
    Primitive primitive;
    ValueIds operands;
    ValueId first_result;  // The others follow it.
    int results;
    Origin origin;

    bool operator==(const Equation&) const = default;
  };

  // An input of the node's dtype, shape, strides and device.
  ValueId add_input(const Node& like);

  // Returns its first result. The results have the dtypes, shapes and devices of `like`.
  ValueId add_equation(Primitive primitive, ValueIds operands, const Origin& origin, Operands like);

  const Value& operator[](ValueId id) const { return values[id]; }
  // The equation that makes a value which is no input.
  const Equation& source_of(ValueId id) const { return equations[values[id].equation]; }

  uint32_t hash() const;
  // The memory that it takes.
  int64_t bytes() const;
  bool operator==(const Function&) const = default;

  SmallVector<Value, 4> values;
  SmallVector<Equation, 2> equations;
  ValueIds inputs;
  ValueIds outputs;
  // Further outputs. The caller would like one only if it has to be stored anyway, and is in `held`
  // or leads to one of those through values that are not stored.
  ValueIds optional_outputs;
  ValueIds held;
  // Inputs that a write may overwrite.
  ValueIds donated;
};

}  // namespace weft::detail
