#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "weft/array/base/small_vector.h"
#include "weft/array/ir/primitive.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/layout.h"

namespace weft::detail {

// How a pass sees one buffer.
struct Argument {
  DType dtype;
  Layout layout;

  bool operator==(const Argument&) const = default;
};

// The lowest and the highest place of a layout that is not empty.
struct Reach {
  explicit Reach(const Layout& layout);

  int64_t low;
  int64_t high;
};

// A plane across a domain. It comes just before `position` along `axis`.
struct Cut {
  int axis = 0;
  int64_t position = 0;

  auto operator<=>(const Cut&) const = default;
};

// One value of a program. Values are numbered by their instruction's position.
struct Instruction {
  enum class Kind : uint8_t {
    kLoad,   // The element of argument `operands[0]`.
    kPlace,  // That element's place in its buffer, which does not exist. This is a fused Iota.
    kMap,    // `map` of earlier values.
    // Value `operands[0]` before `cut`, and `operands[1]` from there on. This is a fused
    // Concatenate. The value that is not chosen must not be computed: its loads are out of bounds.
    kChoose,
  };

  bool has_argument() const { return kind == Kind::kLoad || kind == Kind::kPlace; }
  // How many of `operands` are earlier values.
  int arity() const { return kind == Kind::kMap ? info(map.op).arity : has_argument() ? 0 : 2; }
  std::span<const int> inputs() const { return std::span(operands).first(arity()); }

  Kind kind;
  DType dtype;
  std::array<int, kMaxArity> operands;
  Map map = {ScalarOp::kCopy};
  Cut cut = {};

  bool operator==(const Instruction&) const = default;
};

inline constexpr int kNoBuffer = -1;

// One walk over data. At each point of `domain` a straight-line program computes `results`, which
// stand for the streamed operands of `primitive`:
//
//   primitive       results              whole operands  outputs
//   Map             a value for each output              of the domain's shape, and any layout
//   Reduce          an operand for each output           contiguous, as are those below
//   Scan, Sort      the operand
//   Gather          the indices          source
//   Scatter         the indices          updates         holds the base already
//   Compress        the values           mask
//   SearchSorted    the values           sorted
//   Matmul                               both
//   Fft                                  the operand     both have a last axis of the two parts
//   Eliminate                            all
//   HostCall                             all             any number, and they may be empty
//   Transfer                             the operand, in a buffer of the other device
//   Loop, Cond                           all             as for HostCall; the runtime runs these
//
// The other primitives never reach a back end: they turn into layouts, or into passes for Map. The
// domain is never empty. kChoose stands only in a Map, and only a Map or a Reduce has siblings.
struct Pass {
  Pass(Primitive primitive, Shape domain)
      : primitive(std::move(primitive)), domain(std::move(domain)) {}
  Pass(Primitive primitive, Shape domain, Argument output)
      : Pass(std::move(primitive), std::move(domain)) {
    outputs.push_back(std::move(output));
  }

  // The first, and for most primitives the only one.
  const Argument& output() const { return outputs.front(); }

  // How a Reduce folds one of its results.
  Reduction reduction(int result) const {
    return result == 0 ? std::get<Reduce>(primitive).reduction : sibling_reductions[result - 1];
  }

  Primitive primitive;
  Shape domain;
  SmallVector<Instruction, 4> program;
  SmallVector<int, 2> results;
  SmallVector<Reduction, 2> sibling_reductions;
  // The whole operands, in order, then what the program loads, which has the domain's shape.
  SmallVector<Argument, 3> arguments;
  SmallVector<Argument, 1> outputs;
  // The number of the buffer behind each argument, kNoBuffer for an Iota, and behind each output.
  SmallVector<int, 4> reads;
  SmallVector<int, 2> writes;

  bool operator==(const Pass&) const = default;
};

// How many of its first arguments are whole operands.
int whole_operands(const Pass& pass);

// Each of these adds to the program, unless that has the same value already, and returns the value.
int emit(Pass& pass, Instruction instruction);
int emit_load(Pass& pass, int buffer, Argument argument);

// Appends `instruction` of the program of `source`, whose earlier values stand at `images`.
int emit_copy(Pass& pass, const Pass& source, const Instruction& instruction,
              std::span<const int> images);

}  // namespace weft::detail
