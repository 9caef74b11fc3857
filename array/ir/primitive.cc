#include "weft/array/ir/primitive.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/array/base/error.h"
#include "weft/array/base/hash.h"
#include "weft/array/base/op_scope.h"

namespace weft::detail {
namespace {

Layout windowed(const Layout& operand, const Window& window, const Shape& shape) {
  Layout result = operand;
  result.shape = shape;
  const int64_t stride = operand.strides[window.axis];
  // A step that is never taken may be large enough to overflow.
  result.strides[window.axis] = shape[window.axis] > 1 ? stride * window.step : 0;
  result.strides.push_back(shape.back() > 1 ? stride * window.dilation : 0);
  return result;
}

}  // namespace

void RangeCheck::fail(int64_t value) const {
  const OpScope::Suspension reader;
  const OpScope culprit(function);
  const std::string what =
      fmt::format(fmt::runtime(text), fmt::arg("value", value), fmt::arg("axis", axis),
                  fmt::arg("size", static_cast<uint64_t>(high) + 1));
  if (kind == Kind::kIndexError) throw IndexError(what);
  throw ValueError(what);
}

bool Map::operator==(const Map& other) const {
  const bool checks_alike = check && other.check ? *check == *other.check : check == other.check;
  return op == other.op && is_chain_rule == other.is_chain_rule && checks_alike;
}

RangeCheck Eliminate::failure(int64_t count) const {
  const char* const alone =
      method == Method::kCholesky ? "matrix is not positive definite" : "singular matrix";
  const char* const in_stack = method == Method::kCholesky
                                   ? "matrix is not positive definite (matrix {value} of {size})"
                                   : "singular matrix (matrix {value} of {size})";
  return {.low = count,
          .high = count - 1,
          .kind = RangeCheck::Kind::kValueError,
          .text = count == 1 ? alone : in_stack,
          .function = function};
}

Layout View::apply(const Layout& operand, const Shape& result) const {
  return std::visit(
      Overloaded{
          [&](const Reshape&) { return operand.reshaped(result).value(); },
          [&](const Broadcast&) { return operand.broadcast_to(result); },
          [&](const Transpose& transpose) { return operand.transposed(transpose.order); },
          [&](const Subarray& part) { return operand.sliced(part.start, part.step, result); },
          [&](const Window& window) { return windowed(operand, window, result); },
      },
      kind);
}

SmallVector<std::shared_ptr<const Callee>, 2> callees_of(const Primitive& primitive) {
  if (const Call* call = std::get_if<Call>(&primitive)) return {call->callee};
  if (const Loop* loop = std::get_if<Loop>(&primitive)) return {loop->body};
  if (const Cond* cond = std::get_if<Cond>(&primitive)) return cond->branches;
  return {};
}

std::span<const Update> updates_of(const Primitive& primitive) {
  if (const Loop* loop = std::get_if<Loop>(&primitive)) return loop->updates;
  if (const Cond* cond = std::get_if<Cond>(&primitive)) return cond->updates;
  return {};
}

bool has_effect(const Primitive& primitive) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.has_effect; }) {
          return each.has_effect;
        } else {
          return false;
        }
      },
      primitive);
}

bool is_cheap(const Primitive& primitive) {
  using enum ScalarOp;
  static constexpr ScalarOp kCheap[] = {kCopy,       kCast,      kNegative, kAbsolute, kInvert,
                                        kAdd,        kSubtract,  kMultiply, kMaximum,  kMinimum,
                                        kBitwiseAnd, kBitwiseOr, kEqual,    kNotEqual, kLess,
                                        kLessEqual,  kSelect,    kReal,     kImag,     kComplex};
  const Map* map = std::get_if<Map>(&primitive);
  if (map == nullptr) return is_fusible(primitive);
  return map->check == nullptr && std::ranges::find(kCheap, map->op) != std::end(kCheap);
}

uint32_t hash_of(const Primitive& primitive) {
  Hasher hasher;
  hasher.add(primitive.index());
  if (const Map* map = std::get_if<Map>(&primitive)) hasher.add(static_cast<uint64_t>(map->op));
  if (const auto* update = std::get_if<UpdateSlice>(&primitive)) {
    hasher.add_each(update->region.start);
  }
  return hasher.value();
}

}  // namespace weft::detail
