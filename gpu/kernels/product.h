#pragma once

#include <optional>

#include "weft/gpu/kernels/epilogue.h"
#include "weft/gpu/kernels/kernels.h"

// What the kernels for a Matmul have in common.
namespace weft::detail::gpu {

// One operand, seen as lines (rows of `a`, columns of `b`) that run along K.
struct Factor {
  int buffer;
  Layout layout;
  int64_t lines;
  int64_t line_stride;
  int64_t k_stride;
};

struct Product {
  explicit Product(const Pass& pass);

  int64_t size() const { return element_count(batch) * a.lines * b.lines; }
  // Of tiles that have so many lines of each factor.
  int64_t tiles(int rows, int columns) const {
    return element_count(batch) * ceil_divide(a.lines, rows) * ceil_divide(b.lines, columns);
  }

  DType dtype;
  DType sum_dtype;
  Shape batch;
  int64_t k;
  Factor a;
  Factor b;
};

// K is cut into spans of this length, a multiple of kSpanStep. A kernel gives `finish` a whole
// result for each, one after another.
struct Spans {
  static constexpr int kSpanStep = 32;

  int64_t length;
  int64_t count;
  const Finish& finish;
  Intent intent;
};

// A Factor, declared to a dispatch.
struct Operand {
  Operand(Dispatch& dispatch, const Factor& factor, DType dtype);

  Elements elements;
  Parameter lines;
  Parameter line_stride;
  Parameter k_stride;
};

// A product in which each group makes one tile of one span, declared to a dispatch.
class Tiles {
 public:
  // In the shader.
  struct Tile {
    Value first_row;
    Value first_column;
    Value begin;  // Along K.
    Value end;
    Value a_origin;  // Of the matrices.
    Value b_origin;
    Value matrix;  // Of the result.
  };

  Tiles(Dispatch& dispatch, const Product& product, const Spans& spans, int rows, int columns);

  int64_t groups() const { return groups_; }

  Tile own() const;
  // Finishes the sums from this place in the tile along its row, as far as the result goes.
  void store(const Tile& tile, Value row, Value column, const Quad& sums) const;
  void store(const Tile& tile, Value row, Value column, Value sum) const;

  const Operand a;
  const Operand b;

 private:
  int rows_;
  int columns_;
  int64_t groups_;
  Walk batch_;
  Parameter batch_size_;
  Parameter length_;
  Parameter span_;
  Epilogue epilogue_;
};

// A way to multiply: the size of its tiles, and a function that returns whether it compiled
// anything.
struct Method {
  int rows;
  int columns;
  std::function<bool(CommandList& list, const Product& product, const Spans& spans)> multiply;
};

// Each thread keeps `quads` by `quads` blocks of four by four sums in registers.
Method register_tiles(const Capabilities& device, int quads);

// For half floats, if the device has cooperative matrices for them. Each subgroup keeps `2 * scale`
// by `scale` of those.
std::optional<Method> matrix_tiles(const Capabilities& device, DType dtype, int scale);

// For a product in which `a` has one line.
Method vector_tiles(const Capabilities& device, const Product& product);

}  // namespace weft::detail::gpu
