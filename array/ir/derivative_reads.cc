#include "weft/array/ir/derivative_reads.h"

namespace weft::detail {
namespace {

using enum ScalarOp;

bool is_product(ScalarOp op) { return op == kMultiply || op == kMulZero; }

bool is_choice(ScalarOp op) {
  return op == kSelect || op == kMaximum || op == kMinimum || op == kFmax || op == kFmin;
}

bool has_fixed_slope(ScalarOp op) {
  return op == kCopy || op == kCast || op == kAdd || op == kSubtract || op == kNegative ||
         op == kSign || op == kFloor || op == kCeil || op == kTrunc || op == kRint ||
         op == kFloorDivide || op == kBitcast || op == kReal || op == kImag || op == kComplex;
}

bool compares(const Scatter& scatter) {
  return scatter.combine == Combine::kMin || scatter.combine == Combine::kMax;
}

}  // namespace

bool derivative_reads_operand(const Primitive& primitive, int operand, bool other_varies) {
  return std::visit(Overloaded{
                        [&](const Map& map) {
                          if (map.op == kSelect) return operand == 0;
                          return is_product(map.op) ? other_varies : !has_fixed_slope(map.op);
                        },
                        [&](const Matmul&) { return other_varies; },
                        [&](const Gather&) { return operand > 0; },
                        [&](const Compress&) { return operand > 0; },
                        [&](const Scatter& scatter) { return operand > 1 || compares(scatter); },
                        [](const Reduce& reduce) { return reduce.reduction != Reduction::kSum; },
                        [](const Scan& scan) { return scan.reduction != Reduction::kSum; },
                        // Of its carries, it has saved those that it reads.
                        [&](const Loop& loop) { return operand >= loop.carries; },
                        [&](const auto&) { return is<Sort, CustomRule, Call, Cond>(primitive); },
                    },
                    primitive);
}

bool derivative_reads_result(const Primitive& primitive) {
  return std::visit(Overloaded{
                        [](const Map& map) {
                          return !has_fixed_slope(map.op) && !is_product(map.op) &&
                                 !is_choice(map.op);
                        },
                        [](const Sort& sort) { return !sort.places.empty(); },
                        [](const Scatter& scatter) { return compares(scatter); },
                        [](const Reduce& reduce) { return reduce.reduction != Reduction::kSum; },
                        [](const Scan& scan) { return scan.reduction != Reduction::kSum; },
                        [&](const auto&) { return is<CustomRule>(primitive); },
                    },
                    primitive);
}

}  // namespace weft::detail
