// A barrier orders only shared memory. So within one dispatch, each element of a buffer that is
// written belongs to one thread.

#include <algorithm>
#include <functional>

#include "weft/gpu/kernels/eliminate.h"
#include "weft/gpu/kernels/shared_array.h"
#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/float_bits.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

using enum Eliminate::Method;

// The columns of a panel. A group has at least as many threads.
constexpr int kPanel = 32;

// The same block of each matrix in a buffer.
struct Blocks {
  int64_t count() const { return layout.shape[0]; }
  int64_t rows() const { return layout.shape[1]; }
  int64_t columns() const { return layout.shape[2]; }

  Blocks part(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {buffer, dtype, layout.sliced({0, row, column}, {1, 1, 1}, {count(), height, width})};
  }
  Blocks from(int64_t row, int64_t column) const {
    return part(row, column, rows() - row, columns() - column);
  }
  Blocks transposed() const { return {buffer, dtype, layout.transposed({0, 2, 1})}; }
  Blocks upside_down() const {
    return {buffer, dtype, layout.sliced({0, rows() - 1, 0}, {1, -1, 1}, layout.shape)};
  }

  int buffer;
  DType dtype;
  Layout layout;
};

// Blocks, declared to a dispatch.
class Cells {
 public:
  Cells(Dispatch& dispatch, const Blocks& blocks)
      : rows(dispatch.count(blocks.rows())),
        columns(dispatch.count(blocks.columns())),
        elements_(dispatch.output(blocks.buffer, blocks.dtype, blocks.layout.offset)),
        strides_{dispatch.word(blocks.layout.strides[0]), dispatch.word(blocks.layout.strides[1]),
                 dispatch.word(blocks.layout.strides[2])} {}

  Value load(Value matrix, Value i, Value j) const { return elements_.load(place(matrix, i, j)); }
  void store(Value matrix, Value i, Value j, Value x) const {
    elements_.store(place(matrix, i, j), x);
  }

  const Parameter rows;
  const Parameter columns;

 private:
  Value place(Value matrix, Value i, Value j) const {
    return matrix * strides_[0] + i * strides_[1] + j * strides_[2];
  }

  Elements elements_;
  Parameter strides_[3];
};

// Runs `body` on a thread for each column of each matrix.
void for_each_column(Dispatch& dispatch, const Blocks& blocks,
                     const std::function<void(Value matrix, Value column)>& body) {
  const int64_t workers = blocks.count() * blocks.columns();
  const Parameter total = dispatch.count(workers);
  const Parameter columns = dispatch.count(blocks.columns());
  dispatch.add_work(static_cast<double>(workers) * kPanel * kPanel);
  dispatch.run(dispatch.groups_for(workers), [&] {
    const Value worker = dispatch.worker();
    when(worker < total, [&] { body(worker / columns, worker % columns); });
  });
}

// Of the candidates that the threads of a group offer, the row with the largest size.
Value elect(int threads, Value size, Value row) {
  const SharedArray sizes(size.type(), threads);
  const SharedArray rows(Type::kU32, threads);
  sizes.set(thread(), size);
  rows.set(thread(), row);
  barrier();
  for (int half = threads / 2; half > 0; half /= 2) {
    when(thread() < half, [&] {
      const Value other = thread() + half;
      when(sizes[other] > sizes[thread()], [&] {
        sizes.set(thread(), sizes[other]);
        rows.set(thread(), rows[other]);
      });
    });
    barrier();
  }
  return rows[0];
}

enum class Triangle : uint8_t { kLower, kUnitLower, kUpper };

class Blocked {
 public:
  Blocked(CommandList& list, const Elimination& work) : list_(list), work_(work) {}

  void add() {
    const int64_t n = work_.n;
    const Blocks all = temporary(work_.dtype, n, n + work_.m);
    const Blocks a = all.part(0, 0, n, n);
    const Blocks b = all.part(0, n, n, work_.m);
    copy(argument(0), as_stacked(a));
    if (work_.has_right_side()) copy(argument(1), as_stacked(b));

    if (work_.method == kCholesky) {
      cholesky(a);
      return write_lower_triangle(a);
    }
    if (work_.method != kLower && work_.method != kUpper) lu(all);
    if (!work_.has_right_side()) return write_determinants(a);
    if (work_.method != kForward) {
      solve(work_.method == kLower ? Triangle::kLower : Triangle::kUpper, a, b);
    }
    copy(as_stacked(b), {work_.pass.writes[0], work_.pass.output()});
  }

 private:
  Blocks temporary(DType dtype, int64_t rows, int64_t columns) {
    const Layout layout({work_.count, rows, columns});
    Dispatch::check_count(element_count(layout.shape));
    return {list_.temporary(element_count(layout.shape) * dtype.itemsize()), dtype, layout};
  }

  BufferView argument(int i) const { return {work_.pass.reads[i], work_.pass.arguments[i]}; }

  // With the leading axes of the arguments.
  BufferView as_stacked(const Blocks& blocks) const {
    Shape shape = work_.batch;
    shape.append(Shape{blocks.rows(), blocks.columns()});
    return {blocks.buffer, {blocks.dtype, blocks.layout.reshaped(shape).value()}};
  }

  void copy(const BufferView& from, const BufferView& to) {
    const Map map = {ScalarOp::kCopy};
    gpu::add(map, list_, plain_pass(map, from, to));
  }

  // c -= a b.
  void subtract_product(const Blocks& c, const Blocks& a, const Blocks& b) {
    const Blocks held = temporary(c.dtype, c.rows(), c.columns());
    Pass product(Matmul(), c.layout.shape, {held.dtype, held.layout});
    product.writes = {held.buffer};
    product.arguments = {{a.dtype, a.layout}, {b.dtype, b.layout}};
    product.reads = {a.buffer, b.buffer};
    const BufferView target = {c.buffer, {c.dtype, c.layout}};
    Pass map = plain_pass(Map{ScalarOp::kCopy}, target, target);
    const int term = emit_load(map, held.buffer, product.output());
    map.results[0] = emit(
        map, {Instruction::Kind::kMap, c.dtype, {map.results[0], term}, {ScalarOp::kSubtract}});
    add_with_epilogue(list_, product, map);
  }

  // Makes the leading square of `all` upper triangular, and carries the other columns along.
  void lu(const Blocks& all) {
    const Blocks pivots = temporary(uint32, kPanel, 1);
    for (int64_t k = 0; k < work_.n; k += kPanel) {
      const int64_t width = std::min<int64_t>(kPanel, work_.n - k);
      const Blocks panel = all.part(k, k, work_.n - k, width);
      lu_of_panel(panel, pivots);
      if (k + width == all.columns()) break;
      const Blocks rest = all.from(k, k + width);
      const Blocks upper = rest.part(0, 0, width, rest.columns());
      exchange_rows(rest, pivots.part(0, 0, width, 1));
      substitute(Triangle::kUnitLower, panel.part(0, 0, width, width), upper);
      if (width < rest.rows()) subtract_product(rest.from(width, 0), panel.from(width, 0), upper);
    }
  }

  void cholesky(const Blocks& a) {
    for (int64_t k = 0; k < work_.n; k += kPanel) {
      const int64_t width = std::min<int64_t>(kPanel, work_.n - k);
      const Blocks panel = a.part(k, k, work_.n - k, width);
      cholesky_of_panel(panel);
      if (width == panel.rows()) break;
      const Blocks below = panel.from(width, 0);
      subtract_product(a.from(k + width, k + width), below, below.transposed());
    }
  }

  void solve(Triangle triangle, const Blocks& t, const Blocks& x) {
    const bool downward = triangle == Triangle::kLower;
    for (int64_t left = work_.n; left > 0; left -= kPanel) {
      const int64_t width = std::min<int64_t>(kPanel, left);
      const int64_t others = left - width;
      const int64_t k = downward ? work_.n - left : others;
      const int64_t first = downward ? k + width : 0;
      const Blocks solved = x.part(k, 0, width, work_.m);
      substitute(triangle, t.part(k, k, width, width), solved);
      if (others == 0) break;
      subtract_product(x.part(first, 0, others, work_.m), t.part(first, k, others, width), solved);
    }
  }

  // In these two, a group takes each panel, and its threads take the rows in turn.

  void lu_of_panel(const Blocks& blocks, const Blocks& pivot_rows) {
    Dispatch dispatch(list_, "lu_panel");
    const Cells panel(dispatch, blocks);
    const Cells pivots(dispatch, pivot_rows);
    const Type type = register_type(work_.dtype);
    const int threads = dispatch.threads();
    dispatch.add_work(static_cast<double>(element_count(blocks.layout.shape)) * kPanel);
    dispatch.run(work_.count, [&] {
      const Value matrix = group();
      const SharedArray pivot_row(type, kPanel);
      const SharedArray displaced(type, kPanel);
      const auto along_row = [&](Value i, const std::function<void(Value j)>& body) {
        when(i % threads == thread(), [&] { for_range(0, panel.columns, 1, body); });
      };
      for_range(0, panel.columns, 1, [&](Value k) {
        const Variable largest(scalar::size_bits(constant(type, 0)));
        const Variable candidate(k);
        for_range(thread(), panel.rows, threads, [&](Value i) {
          const Value size = scalar::size_bits(panel.load(matrix, i, k));
          when(i >= k && size > largest, [&] {
            largest = size;
            candidate = i;
          });
        });
        const Value pivot = elect(threads, largest, candidate);
        when(thread() == 0, [&] { pivots.store(matrix, k, 0, pivot); });
        along_row(pivot, [&](Value j) { pivot_row.set(j, panel.load(matrix, pivot, j)); });
        along_row(k, [&](Value j) { displaced.set(j, panel.load(matrix, k, j)); });
        barrier();
        // If the two are one row, the second store stands.
        along_row(pivot, [&](Value j) { panel.store(matrix, pivot, j, -displaced[j]); });
        along_row(k, [&](Value j) { panel.store(matrix, k, j, pivot_row[j]); });
        for_range(thread(), panel.rows, threads, [&](Value i) {
          when(i > k, [&] {
            const Value factor = multiplier(panel.load(matrix, i, k), pivot_row[k]);
            panel.store(matrix, i, k, factor);
            for_range(k + 1, panel.columns, 1, [&](Value j) {
              panel.store(matrix, i, j, panel.load(matrix, i, j) - factor * pivot_row[j]);
            });
          });
        });
      });
    });
  }

  void cholesky_of_panel(const Blocks& blocks) {
    Dispatch dispatch(list_, "cholesky_panel");
    const Cells panel(dispatch, blocks);
    const auto report = reporter(dispatch, work_);
    dispatch.add_work(static_cast<double>(element_count(blocks.layout.shape)) * kPanel);
    dispatch.run(work_.count, [&] {
      const Value matrix = group();
      const SharedArray column(register_type(work_.dtype), kPanel);
      for_range(0, panel.columns, 1, [&](Value k) {
        const Value is_on_top = thread() < panel.columns;
        when(is_on_top, [&] { column.set(thread(), panel.load(matrix, thread(), k)); });
        barrier();
        const Value pivot = column[k];
        const Value root = scalar::sqrt(pivot);
        report(matrix, thread() == 0 && is_not_positive(pivot));
        barrier();
        when(is_on_top, [&] { column.set(thread(), scalar::divide(column[thread()], root)); });
        barrier();
        for_range(thread(), panel.rows, dispatch.threads(), [&](Value i) {
          when(i >= k, [&] {
            const Value factor = scalar::divide(panel.load(matrix, i, k), root);
            panel.store(matrix, i, k, select(i == k, root, factor));
            for_range(k + 1, lesser(i + 1, panel.columns), 1, [&](Value j) {
              panel.store(matrix, i, j, panel.load(matrix, i, j) - factor * column[j]);
            });
          });
        });
        barrier();
      });
    });
  }

  void exchange_rows(const Blocks& blocks, const Blocks& pivot_rows) {
    Dispatch dispatch(list_, "exchange_rows");
    const Cells x(dispatch, blocks);
    const Cells pivots(dispatch, pivot_rows);
    for_each_column(dispatch, blocks, [&](Value matrix, Value j) {
      for_range(0, pivots.rows, 1, [&](Value k) {
        const Value pivot = pivots.load(matrix, k, 0);
        const Value upper = x.load(matrix, k, j);
        const Value lower = x.load(matrix, pivot, j);
        x.store(matrix, pivot, j, -upper);
        x.store(matrix, k, j, lower);
      });
    });
  }

  // For a triangle no larger than a panel.
  void substitute(Triangle triangle, const Blocks& square, const Blocks& sides) {
    if (triangle == Triangle::kUpper) {
      const Blocks turned = square.upside_down().transposed().upside_down().transposed();
      return substitute(Triangle::kLower, turned, sides.upside_down());
    }
    Dispatch dispatch(list_, "substitute");
    const bool divides = dispatch.option(triangle == Triangle::kLower);
    const Cells t(dispatch, square);
    const Cells x(dispatch, sides);
    const auto report = divides ? reporter(dispatch, work_) : nullptr;
    for_each_column(dispatch, sides, [&](Value matrix, Value j) {
      for_range(0, t.rows, 1, [&](Value i) {
        const Variable rest(x.load(matrix, i, j));
        for_range(0, i, 1,
                  [&](Value k) { rest = rest - t.load(matrix, i, k) * x.load(matrix, k, j); });
        if (divides) {
          const Value pivot = t.load(matrix, i, i);
          report(matrix, scalar::is_zero(pivot));
          rest = scalar::divide(rest, pivot);
        }
        x.store(matrix, i, j, rest);
      });
    });
  }

  void write_lower_triangle(const Blocks& blocks) {
    Dispatch dispatch(list_, "lower_triangle");
    const Cells a(dispatch, blocks);
    write(dispatch, [&](Value index) {
      const Value i = index / a.rows % a.rows;
      const Value j = index % a.rows;
      return select(j <= i, a.load(index / (a.rows * a.rows), i, j), 0);
    });
  }

  void write_determinants(const Blocks& blocks) {
    Dispatch dispatch(list_, "determinant");
    const Cells a(dispatch, blocks);
    const int size = dispatch.option(work_.method) == kDeterminant ? 1 : 2;
    write(dispatch, [&](Value index) {
      const Determinant determinant(register_type(work_.dtype));
      for_range(0, a.rows, 1, [&](Value k) { determinant.multiply(a.load(index / size, k, k)); });
      return determinant.result(work_.method, index % size);
    });
  }

  void write(Dispatch& dispatch, const std::function<Value(Value index)>& element) const {
    const Pass& pass = work_.pass;
    generate(dispatch, pass.writes[0], work_.dtype, element_count(pass.domain), element);
  }

  CommandList& list_;
  const Elimination& work_;
};

}  // namespace

void eliminate_in_blocks(CommandList& list, const Elimination& work) { Blocked(list, work).add(); }

}  // namespace weft::detail::gpu
