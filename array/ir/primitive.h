#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "weft/array/types/layout.h"
#include "weft/array/types/reduction.h"
#include "weft/array/types/scalar_op.h"
#include "weft/array/types/shape.h"

// The operations that every function is composed of. Each struct holds what its operands and its
// result's shape and dtype do not already say. `array/prim.h` has their checked constructors.
namespace weft::detail {

// 0, 1, 2, ... as int64, along one axis.
struct Iota {
  bool operator==(const Iota&) const = default;
};

// The range that a checked map allows its results, and the error for a value outside it.
struct RangeCheck {
  enum class Kind : uint8_t { kIndexError, kValueError };

  [[noreturn]] void fail(int64_t value = 0) const;

  int64_t low;
  int64_t high;  // Inclusive.
  Kind kind;
  const char* text;                // A literal, in which {value}, {axis} and {size} are replaced.
  int axis = 0;                    // For `text` alone.
  const char* function = nullptr;  // What the user called; the error may surface much later.

  bool operator==(const RangeCheck&) const = default;
};

// Applies a scalar op. The operands broadcast to the result's shape.
struct Map {
  ScalarOp op;
  // For kCheckRange. Also for a negation, magnitude, sum, difference or product of int32, which
  // then fails where it would have wrapped.
  std::shared_ptr<const RangeCheck> check = nullptr;
  // For a product of the chain rule. Its factors may stand for limits, so an enclosing derivative
  // must take neither for a constant, whose zeros would stop NaN.
  bool is_chain_rule = false;
  bool operator==(const Map& other) const;
};

struct Reshape {
  bool operator==(const Reshape&) const = default;
};
struct Broadcast {
  bool operator==(const Broadcast&) const = default;
};
struct Transpose {
  Dims order;
  bool operator==(const Transpose&) const = default;
};
struct Subarray {
  Dims start;
  Dims step;
  bool operator==(const Subarray&) const = default;
};
// Element (..., i, ..., j) is the operand's element `i * step + j * dilation` along `axis`.
struct Window {
  int axis;
  int64_t step = 1;
  int64_t dilation = 1;
  bool operator==(const Window&) const = default;
};

// Rearranges its operand without moving an element.
struct View {
  // The result's layout, given the operand's. A reshape must be one that `operand` can express.
  Layout apply(const Layout& operand, const Shape& result) const;

  std::variant<Reshape, Broadcast, Transpose, Subarray, Window> kind;
  bool operator==(const View&) const = default;
};

// (base, update): `base`, with `update` in place of the part that `region` selects.
struct UpdateSlice {
  Subarray region;
  bool operator==(const UpdateSlice&) const = default;
};

// Joins any number of operands.
struct Concatenate {
  int axis;
  bool operator==(const Concatenate&) const = default;
};

// (source, index...): one int64 index for each of the source's axes from `axis` on, all of one
// shape, which replaces those axes in the result. An index along an axis of extent n lies in
// [-n, n).
struct Gather {
  int axis;
  bool operator==(const Gather&) const = default;
};

enum class Combine : uint8_t { kSet, kAdd, kMin, kMax };

// (base, updates, index...): `base`, with `updates` combined into the elements that a Gather of
// these indices would read. Duplicates apply in index order.
struct Scatter {
  int axis;
  Combine combine;
  bool operator==(const Scatter&) const = default;
};

// (values, mask): the values, in C order, where a contiguous mask of the same shape is true.
struct Compress {
  bool operator==(const Compress&) const = default;
};

// Folds the ascending `axes`, none of them empty, to extent one. NaN wins a min or max, and the
// arg forms give the first winner's position in C order over those axes.
struct Reduce {
  Reduction reduction;
  Dims axes;
  bool operator==(const Reduce&) const = default;
};

// The running sum, product, minimum or maximum along `axis`.
struct Scan {
  Reduction reduction;
  int axis;
  bool operator==(const Scan&) const = default;
};

// Sorts the last axis, NaN last: the values, or the positions that sort it stably.
struct Sort {
  bool positions;
  // If there are any, only these places, which ascend, need what a full sort puts there. The rest
  // must be on the right side of each. A back end may ignore them.
  Dims places = {};
  bool operator==(const Sort&) const = default;
};

// (sorted, values): how many elements of the contiguous vector `sorted` are less than each value,
// or, with `right`, not greater.
struct SearchSorted {
  bool right;
  bool operator==(const SearchSorted&) const = default;
};

using HostFunction = std::function<void(std::span<const std::byte* const> inputs,
                                        std::span<std::byte* const> results)>;

// Runs a function on contiguous operands on the CPU, for any number of results.
struct HostCall {
  std::shared_ptr<const HostFunction> function;
  // It runs even if its results are unused or empty, and in its order among other effects.
  bool has_effect = false;
  bool operator==(const HostCall&) const = default;
};

// (a, b): (..., m, k) by (..., k, n), with equal leading shapes.
struct Matmul {
  bool operator==(const Matmul&) const = default;
};

// The discrete Fourier transform of a complex array along `axis`, times `scale`. An `inverse` one
// has the other sign in its exponent, and nothing else.
struct Fft {
  static constexpr int kLargestFactor = 61;  // Of the primes in the length.

  int axis;
  bool inverse;
  double scale = 1;
  bool operator==(const Fft&) const = default;
};

// (a) or (a, b): Gaussian elimination on square matrices of float32 or float64. `b` has the leading
// shape and the rows of `a`, and so gives the result its shape.
struct Eliminate {
  enum class Method : uint8_t {
    kSolve,  // The x with a x = b, by LU with partial pivoting.
    kLower,  // The same, where only the lower triangle of `a` counts.
    kUpper,
    kForward,         // m b, where m has a determinant of one and makes m a upper triangular.
    kCholesky,        // The lower l with l l^T = a, from the lower triangle of `a`.
    kDeterminant,     // A matrix of one element.
    kLogDeterminant,  // One row: the sign, and the logarithm of the magnitude.
  };

  // Whether a singular or an indefinite matrix is an error.
  bool can_fail() const { return method <= Method::kUpper || method == Method::kCholesky; }
  // That error, for a stack of `count`. The number of any matrix in it is out of the range.
  RangeCheck failure(int64_t count) const;

  Method method;
  const char* function = nullptr;  // What the user called.
  bool operator==(const Eliminate&) const = default;
};

class Backend;

// The value of a contiguous operand that is on another device, `from`.
struct Transfer {
  Backend* from;
  bool operator==(const Transfer&) const = default;
};

struct DerivativeRule;

// Each result has the value of the operand in its place, but the derivative of `rule`, or none if
// that is null.
struct CustomRule {
  std::shared_ptr<const DerivativeRule> rule = nullptr;
  // If the rule is a function that captures nothing: its address, by which such rules are equal.
  uintptr_t address = 0;
  bool operator==(const CustomRule& other) const {
    return address == other.address && (address != 0 || rule == other.rule);
  }
};

class Callee;

// The next three run traced functions on contiguous operands. One that reverse mode may meet
// *saves*: its last `residuals` results are values from inside, which the backward pass takes.

// A result that is an operand with some elements written. The scheduler treats it as it does an
// UpdateSlice: the result starts as a copy of the operand, or takes its place.
struct Update {
  int result;
  int operand;
  bool operator==(const Update&) const = default;
};
using Updates = std::vector<Update>;

// Runs `callee`. It is how `grad` and `vmap` see a call of `jit`.
struct Call {
  std::shared_ptr<const Callee> callee;
  bool has_effect;
  std::optional<int> residuals = std::nullopt;
  bool operator==(const Call&) const = default;
};

// (carry..., sliced..., constant...): runs `body` `count` times. That takes the carry, one slice
// along the first axis of each sliced operand, and the constants. It gives the next carry, and
// outputs. The results are the last carry, and each output stacked.
struct Loop {
  std::shared_ptr<const Callee> body;
  bool has_effect;
  int64_t count;
  int carries;
  int slices = 0;
  bool reverse = false;
  // A while loop has no slices or outputs. Its first carry is a 0-d bool, and it ends once that is
  // false. Where the host cannot wait to read that, the body must then change nothing.
  bool is_while = false;
  std::optional<int> residuals = std::nullopt;
  Updates updates = {};
  bool operator==(const Loop&) const = default;
};

// (predicate, argument...): runs one branch, the first if the 0-d bool is false. A checkpoint is a
// Cond with no second branch, which never saves.
struct Cond {
  bool is_checkpoint() const { return branches.size() == 1; }

  SmallVector<std::shared_ptr<const Callee>, 2> branches;
  bool has_effect;
  std::optional<int> residuals = std::nullopt;
  // What runs instead if the predicate is on a GPU: it takes all the operands, computes both
  // branches, and selects.
  std::shared_ptr<const Callee> both = nullptr;
  Updates updates = {};
  bool operator==(const Cond&) const = default;
};

using Primitive = std::variant<Iota, Map, View, UpdateSlice, Concatenate, Gather, Scatter, Compress,
                               Reduce, Scan, Sort, SearchSorted, HostCall, Matmul, Fft, Eliminate,
                               Transfer, CustomRule, Call, Loop, Cond>;

// Makes one visitor for `std::visit` out of a lambda for each alternative.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

// Whether the primitive is one of these.
template <class... Kinds>
bool is(const Primitive& primitive) {
  return (std::holds_alternative<Kinds>(primitive) || ...);
}

// Whether the primitive can be computed inside any pass that streams its result.
inline bool is_fusible(const Primitive& primitive) { return is<Map, View, Iota>(primitive); }

inline bool is_reshape(const Primitive& primitive) {
  const View* view = std::get_if<View>(&primitive);
  return view != nullptr && std::holds_alternative<Reshape>(view->kind);
}

// Whether it runs code that the scheduler cannot see into, on whole operands.
inline bool is_black_box(const Primitive& primitive) { return is<HostCall, Loop, Cond>(primitive); }

// The traced functions that it holds.
SmallVector<std::shared_ptr<const Callee>, 2> callees_of(const Primitive& primitive);

// Those of a Loop or a Cond.
std::span<const Update> updates_of(const Primitive& primitive);

bool has_effect(const Primitive& primitive);

// Whether it checks values, and so may throw when it runs.
inline bool can_fail(const Primitive& primitive) {
  if (const auto* eliminate = std::get_if<Eliminate>(&primitive)) return eliminate->can_fail();
  const Map* map = std::get_if<Map>(&primitive);
  return map != nullptr && map->check != nullptr;
}

// Whether it is a view, an Iota, or a map that costs about as much as loading its result would.
bool is_cheap(const Primitive& primitive);

// Equal primitives have equal hashes.
uint32_t hash_of(const Primitive& primitive);

}  // namespace weft::detail
