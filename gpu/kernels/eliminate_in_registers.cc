#include <algorithm>
#include <vector>

#include "weft/gpu/kernels/eliminate.h"
#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/float_bits.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

using enum Eliminate::Method;

// The rows of `a`, each followed by an element of `b` if there is one.
using Rows = std::vector<std::vector<Value>>;

// The matrices of an argument, declared to a dispatch.
class Operand2d {
 public:
  Operand2d(Dispatch& dispatch, int buffer, const Argument& argument)
      : elements_(dispatch.input(buffer, argument.dtype, argument.layout.offset)),
        row_stride_(dispatch.word(argument.layout.strides[argument.layout.shape.size() - 2])),
        column_stride_(dispatch.word(argument.layout.strides.back())) {}

  Value load(Value origin, Value i, Value j) const {
    return elements_.load(origin + i * row_stride_ + j * column_stride_);
  }

 private:
  Elements elements_;
  Parameter row_stride_;
  Parameter column_stride_;
};

void triangulate(Rows& rows) {
  for (size_t k = 0; k + 1 < rows.size(); ++k) {
    std::vector<Value>& top = rows[k];
    for (std::vector<Value>& row : std::span(rows).subspan(k + 1)) {
      const Value is_larger = scalar::size_bits(row[k]) > scalar::size_bits(top[k]);
      for (size_t j = k; j < row.size(); ++j) {
        const Value upper = top[j];
        top[j] = select(is_larger, row[j], upper);
        row[j] = select(is_larger, -upper, row[j]);
      }
    }
    for (std::vector<Value>& row : std::span(rows).subspan(k + 1)) {
      const Value factor = multiplier(row[k], top[k]);
      for (size_t j = k + 1; j < row.size(); ++j) {
        // To subtract even zero may flush a subnormal pivot, and make the matrix singular.
        const Value term = factor * top[j];
        row[j] = select(term == 0, row[j], row[j] - term);
      }
    }
  }
}

// These two return whether the matrix failed.

Value substitute(Rows& rows, bool downward) {
  const size_t n = rows.size();
  Value is_singular = constant(Type::kBool, 0);
  for (size_t step = 0; step < n; ++step) {
    const size_t i = downward ? step : n - 1 - step;
    const size_t solved = downward ? 0 : i + 1;
    Value rest = rows[i][n];
    for (size_t k = solved; k < solved + step; ++k) rest = rest - rows[i][k] * rows[k][n];
    rows[i][n] = scalar::divide(rest, rows[i][i]);
    is_singular = is_singular || scalar::is_zero(rows[i][i]);
  }
  return is_singular;
}

Value cholesky(Rows& rows) {
  Value is_indefinite = constant(Type::kBool, 0);
  for (size_t j = 0; j < rows.size(); ++j) {
    for (size_t i = j; i < rows.size(); ++i) {
      Value rest = rows[i][j];
      for (size_t k = 0; k < j; ++k) rest = rest - rows[i][k] * rows[j][k];
      if (i == j) is_indefinite = is_indefinite || is_not_positive(rest);
      rows[j][i] = constant(rest.type(), 0);
      rows[i][j] = i == j ? scalar::sqrt(rest) : scalar::divide(rest, rows[j][j]);
    }
  }
  return is_indefinite;
}

}  // namespace

void eliminate_in_registers(CommandList& list, const Elimination& work) {
  const Pass& pass = work.pass;
  Dispatch dispatch(list, "eliminate");
  const Eliminate::Method method = dispatch.option(work.method);
  const int n = dispatch.option(static_cast<int>(work.n));
  const int64_t workers = work.count * std::max<int64_t>(work.m, 1);
  const Parameter total = dispatch.count(workers);
  const Parameter columns = dispatch.count(std::max<int64_t>(work.m, 1));
  const Operand2d a(dispatch, pass.reads.front(), pass.arguments.front());
  const Operand2d b(dispatch, pass.reads.back(), pass.arguments.back());
  const Walk batch(dispatch, work.batch,
                   {pass.arguments.front().layout, pass.arguments.back().layout});
  const Elements out = dispatch.output(pass.writes[0], work.dtype);
  const auto report = work.failure ? reporter(dispatch, work) : nullptr;
  dispatch.add_work(static_cast<double>(workers) * n * n * n);

  const auto run = [&] {
    const Value matrix = dispatch.worker() / columns;
    const Value column = dispatch.worker() % columns;
    const Values origins = batch[matrix];
    Rows rows(n);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) rows[i].push_back(a.load(origins[0], i, j));
      if (work.has_right_side()) rows[i].push_back(b.load(origins[1], i, column));
    }
    if (method == kCholesky) {
      report(matrix, cholesky(rows));
      for (int i = 0; i < n * n; ++i) out.store(matrix * (n * n) + i, rows[i / n][i % n]);
      return;
    }
    if (method != kLower && method != kUpper) triangulate(rows);
    if (work.has_right_side()) {
      if (method != kForward) report(matrix, substitute(rows, method == kLower));
      for (int i = 0; i < n; ++i) out.store((matrix * n + i) * columns + column, rows[i][n]);
      return;
    }
    const Determinant determinant(register_type(work.dtype));
    for (int k = 0; k < n; ++k) determinant.multiply(rows[k][k]);
    const int size = method == kDeterminant ? 1 : 2;
    for (int i = 0; i < size; ++i) {
      out.store(matrix * size + i, determinant.result(method, constant(Type::kU32, i)));
    }
  };
  dispatch.run(dispatch.groups_for(workers), [&] { when(dispatch.worker() < total, run); });
}

}  // namespace weft::detail::gpu
