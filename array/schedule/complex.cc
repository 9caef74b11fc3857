#include "weft/array/schedule/complex.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "weft/array/schedule/words.h"

namespace weft::detail {
namespace {

using enum ScalarOp;

// For the real part and the imaginary one. A real value has only the first.
template <class T>
using ForParts = std::array<T, 2>;

bool is_map(const Instruction& step, ScalarOp op) {
  return step.kind == Instruction::Kind::kMap && step.map.op == op;
}

bool is_complex_product(const Instruction& step) {
  return is_complex(step.dtype) && (is_map(step, kMultiply) || is_map(step, kMulZero));
}

Argument part_of(const Argument& numbers, int part) {
  Argument parts = split(numbers, real_dtype(numbers.dtype));
  parts.layout.shape.pop_back();
  parts.layout.strides.pop_back();
  parts.layout.offset += part;
  return parts;
}

class Splitter {
 public:
  explicit Splitter(const Pass& source)
      : source_(source),
        pass_(source.primitive, source.domain),
        needs_(source.program.size()),
        images_(source.program.size()) {
    for (int i = 0; i < whole_operands(source); ++i) {
      pass_.arguments.push_back(source.arguments[i]);
      pass_.reads.push_back(source.reads[i]);
    }
  }

  Pass split() && {
    find_needs();
    for (int value = 0; value < source_.program.size(); ++value) {
      for (const int part : {0, 1}) {
        if (needs_[value][part]) images_[value][part] = compute(source_.program[value], part);
      }
    }
    pass_.outputs = source_.outputs;
    pass_.writes = source_.writes;
    for (const int result : source_.results) pass_.results.push_back(images_[result][0]);
    if (const int result = source_.results[0]; is_complex(dtype_of(result))) {
      pass_.outputs = {part_of(source_.output(), 0), part_of(source_.output(), 1)};
      pass_.writes.push_back(source_.writes[0]);
      pass_.results.push_back(images_[result][1]);
    }
    return std::move(pass_);
  }

 private:
  DType dtype_of(int value) const { return source_.program[value].dtype; }

  // The part of a value that goes with that part of its consumer.
  int matching_part(int value, int part) const { return is_complex(dtype_of(value)) ? part : 0; }

  void find_needs() {
    for (const int result : source_.results) needs_[result] = {true, is_complex(dtype_of(result))};
    for (int value = source_.program.size() - 1; value >= 0; --value) {
      const Instruction& step = source_.program[value];
      for (const int part : {0, 1}) {
        if (!needs_[value][part]) continue;
        if (is_map(step, kComplex)) {
          needs_[step.operands[part]][0] = true;
          continue;
        }
        for (const int input : step.inputs()) {
          needs_[input][is_map(step, kImag) ? 1 : matching_part(input, part)] = true;
          if (is_complex_product(step)) needs_[input] = {true, true};
        }
      }
    }
  }

  int compute(const Instruction& step, int part) {
    if (step.has_argument()) {
      const Argument& array = source_.arguments[step.operands[0]];
      return emit_load(pass_, source_.reads[step.operands[0]],
                       is_complex(step.dtype) ? part_of(array, part) : array);
    }
    if (is_map(step, kReal)) return images_[step.operands[0]][0];
    if (is_map(step, kImag)) return images_[step.operands[0]][1];
    if (is_map(step, kComplex)) return images_[step.operands[part]][0];
    if (is_complex_product(step)) return multiply(step, part);
    Instruction real = step;
    real.dtype = real_dtype(step.dtype);
    for (int i = 0; i < step.arity(); ++i) {
      real.operands[i] = images_[step.operands[i]][matching_part(step.operands[i], part)];
    }
    return emit(pass_, std::move(real));
  }

  int multiply(const Instruction& step, int part) {
    const auto apply = [&](ScalarOp op, int x, int y) {
      return emit(pass_, {Instruction::Kind::kMap, real_dtype(step.dtype), {x, y}, {op}});
    };
    const ForParts<int>& a = images_[step.operands[0]];
    const ForParts<int>& b = images_[step.operands[1]];
    const int first = apply(step.map.op, a[0], b[part]);
    const int second = apply(step.map.op, a[1], b[1 - part]);
    return apply(part == 0 ? kSubtract : kAdd, first, second);
  }

  const Pass& source_;
  Pass pass_;
  std::vector<ForParts<bool>> needs_;
  std::vector<ForParts<int>> images_;
};

}  // namespace

bool computes_with_complex(const Pass& pass) {
  return std::ranges::any_of(pass.program, [](const Instruction& step) {
    if (step.kind != Instruction::Kind::kMap || step.map.op == kSelect) return false;
    return is_complex(step.dtype) || step.map.op == kReal || step.map.op == kImag;
  });
}

void split_into_parts(Pass& pass) { pass = Splitter(pass).split(); }

}  // namespace weft::detail
