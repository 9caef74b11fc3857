#include "weft/gpu/kernels/product.h"

namespace weft::detail::gpu {
namespace {

// The axes count from the last.
Factor factor_of(const Pass& pass, int argument, int line_axis, int k_axis) {
  const Layout& layout = pass.arguments[argument].layout;
  const int rank = layout.shape.size();
  return {pass.reads[argument], layout, layout.shape[rank + line_axis],
          layout.strides[rank + line_axis], layout.strides[rank + k_axis]};
}

}  // namespace

Product::Product(const Pass& pass)
    : dtype(pass.output().dtype),
      sum_dtype(is_half(dtype) ? float32 : dtype),
      batch(sub_shape(pass.domain, 0, pass.domain.size() - 2)),
      k(pass.arguments[0].layout.shape.back()),
      a(factor_of(pass, 0, -2, -1)),
      b(factor_of(pass, 1, -1, -2)) {}

Operand::Operand(Dispatch& dispatch, const Factor& factor, DType dtype)
    : elements(dispatch.input(factor.buffer, dtype, factor.layout.offset)),
      lines(dispatch.count(factor.lines)),
      line_stride(dispatch.word(factor.line_stride)),
      k_stride(dispatch.word(factor.k_stride)) {}

Tiles::Tiles(Dispatch& dispatch, const Product& product, const Spans& spans, int rows, int columns)
    : a(dispatch, product.a, product.dtype),
      b(dispatch, product.b, product.dtype),
      rows_(dispatch.option(rows)),
      columns_(dispatch.option(columns)),
      groups_(spans.intent == Intent::kRun ? product.tiles(rows, columns) * spans.count : 0),
      batch_(dispatch, product.batch, {product.a.layout, product.b.layout}),
      batch_size_(dispatch.word(element_count(product.batch))),
      length_(dispatch.count(product.k)),
      span_(dispatch.word(spans.length)),
      epilogue_(dispatch, spans.finish, product.sum_dtype, product.b.lines) {
  const auto sums = static_cast<double>(product.tiles(rows, columns) * rows * columns);
  dispatch.add_work(sums * static_cast<double>(product.k) *
                    (product.dtype.itemsize() == 8 ? 8 : 1));
}

Tiles::Tile Tiles::own() const {
  const Value across = (b.lines + (columns_ - 1)) / columns_;
  const Value down = (a.lines + (rows_ - 1)) / rows_;
  const Value matrix = group() / (across * down);
  const Value begin = matrix / batch_size_ * span_;
  const Values origins = batch_[matrix % batch_size_];
  return {.first_row = group() / across % down * rows_,
          .first_column = group() % across * columns_,
          .begin = begin,
          .end = lesser(begin + span_, length_),
          .a_origin = origins[0],
          .b_origin = origins[1],
          .matrix = matrix};
}

void Tiles::store(const Tile& tile, Value row, Value column, const Quad& sums) const {
  row = tile.first_row + row;
  column = tile.first_column + column;
  when(row < a.lines && column < b.lines, [&] {
    epilogue_.store((tile.matrix * a.lines + row) * b.lines + column,
                    lesser(b.lines - column, kQuad), sums);
  });
}

void Tiles::store(const Tile& tile, Value row, Value column, Value sum) const {
  row = tile.first_row + row;
  column = tile.first_column + column;
  when(row < a.lines && column < b.lines,
       [&] { epilogue_.store((tile.matrix * a.lines + row) * b.lines + column, sum); });
}

}  // namespace weft::detail::gpu
