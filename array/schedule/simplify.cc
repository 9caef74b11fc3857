#include "weft/array/schedule/simplify.h"

#include <numeric>
#include <vector>

#include "weft/array/base/hash.h"

namespace weft::detail {
namespace {

using Equation = Function::Equation;

// Whether each result is the operand in its place.
bool is_identity(const Function& function, const Equation& equation) {
  const View* view = std::get_if<View>(&equation.primitive);
  if (view == nullptr) return is<CustomRule>(equation.primitive);
  return std::holds_alternative<Broadcast>(view->kind) &&
         function[equation.operands[0]].shape() == function[equation.first_result].shape();
}

bool are_alike(const Function& function, const Equation& a, const Equation& b) {
  const Function::Value& x = function[a.first_result];
  const Function::Value& y = function[b.first_result];
  return a.operands == b.operands && x.dtype == y.dtype && x.backend == y.backend &&
         x.shape() == y.shape() && a.primitive == b.primitive;
}

}  // namespace

void simplify(Function& function) {
  std::vector<Function::ValueId> images(function.values.size());
  std::iota(images.begin(), images.end(), 0);
  const auto redirect = [&](Function::ValueIds& ids) {
    for (Function::ValueId& id : ids) id = images[id];
  };

  HashIndex distinct;
  for (int position = 0; position < function.equations.size(); ++position) {
    Equation& equation = function.equations[position];
    redirect(equation.operands);
    if (is_identity(function, equation)) {
      for (int i = 0; i < equation.results; ++i) {
        images[equation.first_result + i] = equation.operands[i];
      }
      continue;
    }
    if (is_black_box(equation.primitive)) continue;
    Function::Value& result = function.values[equation.first_result];
    if (is<View>(equation.primitive)) result.storage = function[equation.operands[0]].storage;

    Hasher hasher;
    hasher.add(hash_of(equation.primitive)).add_each(equation.operands);
    const uint32_t hash = hasher.add(result.layout.offset).add(result.size).value();
    const int earlier = distinct.find(
        hash, [&](int other) { return are_alike(function, equation, function.equations[other]); });
    if (earlier == HashIndex::kAbsent) {
      distinct.insert(hash, position);
    } else {
      images[equation.first_result] = function.equations[earlier].first_result;
    }
  }
  redirect(function.outputs);
  redirect(function.optional_outputs);
  redirect(function.held);
}

}  // namespace weft::detail
