// One row times a large matrix, which is as fast as the matrix can be read. A group takes a few of
// its lines, its threads share K, and each has several wide loads under way at a time.

#include <vector>

#include "weft/gpu/kernels/accumulator.h"
#include "weft/gpu/kernels/occupancy.h"
#include "weft/gpu/kernels/product.h"
#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

constexpr int kLoadsAhead = 4;
constexpr int kCacheLine = 128;

// A thread's quads run along K, or else across four lines.
struct Tiling {
  Tiling(const Capabilities& device, const Product& product)
      : along_k(product.b.line_stride != 1),
        spacing(along_k ? 1 : kCacheLine / kQuad / static_cast<int>(product.dtype.itemsize())),
        lanes(along_k ? kCoalesced : device.threads / spacing),
        columns(along_k ? device.threads / lanes : spacing * kQuad) {}

  bool along_k;
  int spacing;  // Between the threads that share a line,
  int lanes;    // of which there are so many.
  int columns;
};

// A thread's sums: four of one line, or one for each of four.
Quad sum_terms(const Tiling& tiling, const Product& product, const Tiles& tiles,
               const Tiles::Tile& tile, Value lane, Value column) {
  const Elements& vector = tiles.a.elements;
  const Elements& matrix = tiles.b.elements;
  const int width = tiling.along_k ? kQuad : 1;
  const int hop = tiling.lanes * width;
  // A line past the end only feeds results that are not stored, so any other will do.
  const Value line = lesser(tile.first_column + column, tiles.b.lines - 1);
  const Value stride = tiling.along_k ? tiles.b.k_stride : tiles.b.line_stride;
  const Value lines = lesser(tiles.b.lines - line, kQuad);
  const auto in_vector = [&](Value k) { return tile.a_origin + k * tiles.a.k_stride; };
  const auto in_matrix = [&](Value k) {
    return tile.b_origin + line * tiles.b.line_stride + k * tiles.b.k_stride;
  };

  const QuadVariable sums(register_type(product.sum_dtype));
  const auto add = [&](const Quad& left, const Quad& right, Value count) {
    const auto widened = [&](Value x) { return scalar::cast(x, product.dtype, product.sum_dtype); };
    for (int i = 0; i < kQuad; ++i) {
      sums[i] = select(i < count, add_term(widened(left[i]), widened(right[i]), sums[i]), sums[i]);
    }
  };

  const Variable k(tile.begin + lane * width);
  const Value is_packed =
      tiling.along_k
          ? matrix.is_packed(in_matrix(k), stride, kQuad) &&
                vector.is_packed(in_vector(k), tiles.a.k_stride, kQuad)
          : matrix.is_packed(in_matrix(k), stride, lines) && tiles.b.k_stride % kQuad == 0;
  loop([&] {
    break_unless(is_packed && k + ((kLoadsAhead - 1) * hop + width) <= tile.end);
    std::vector<std::pair<Quad, Quad>> loaded;
    for (int i = 0; i < kLoadsAhead; ++i) {
      const Value at = k + i * hop;
      loaded.emplace_back(
          tiling.along_k ? vector.load_packed(in_vector(at)) : repeated(vector.load(in_vector(at))),
          matrix.load_packed(in_matrix(at)));
    }
    for (const auto& [left, right] : loaded) add(left, right, kQuad);
    k = k + kLoadsAhead * hop;
  });
  for_range(k, tile.end, hop, [&](Value at) {
    const Value count = tiling.along_k ? lesser(tile.end - at, kQuad) : lines;
    const Quad left = tiling.along_k ? vector.load_quad(in_vector(at), tiles.a.k_stride, count)
                                     : repeated(vector.load(in_vector(at)));
    add(left, matrix.load_quad(in_matrix(at), stride, count), count);
  });
  return sums.get();
}

bool multiply(const Tiling& tiling, CommandList& list, const Product& product, const Spans& spans) {
  Dispatch dispatch(list, "vector_tiles");
  dispatch.option(tiling.along_k);
  const Tiles tiles(dispatch, product, spans, 1, tiling.columns);
  return dispatch.run(tiles.groups(), [&] {
    const Tiles::Tile tile = tiles.own();
    const Value lane = thread() / tiling.spacing % tiling.lanes;
    const Value column =
        tiling.along_k ? thread() / tiling.lanes : thread() % tiling.spacing * kQuad;
    Quad sums = sum_terms(tiling, product, tiles, tile, lane, column);

    const MemoryId board =
        shared_memory(dispatch.threads() * Accumulator::words(Reduction::kSum, product.sum_dtype));
    const auto of_all_lanes = [&](Value own) {
      const Accumulator total(Reduction::kSum, product.sum_dtype);
      total.add(own, 0, true);
      total.gather(list.capabilities(), board, tiling.lanes, tiling.spacing);
      return total.value();
    };
    if (tiling.along_k) {
      const Value sum = of_all_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
      when(lane == 0, [&] { tiles.store(tile, 0, column, sum); });
    } else {
      for (Value& sum : sums) sum = of_all_lanes(sum);
      when(lane == 0, [&] { tiles.store(tile, 0, column, sums); });
    }
  });
}

}  // namespace

Method vector_tiles(const Capabilities& device, const Product& product) {
  const Tiling tiling(device, product);
  return {1, tiling.columns, std::bind_front(multiply, tiling)};
}

}  // namespace weft::detail::gpu
