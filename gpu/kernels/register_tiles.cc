// A group makes one tile of the result, and each run of 32 threads a warp tile within that, of
// which each thread keeps a block in registers. A panel of each operand at a time comes through
// shared memory. That has room for two, so that the next is written while this one is read.

#include <vector>

#include "weft/gpu/kernels/product.h"
#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

// A warp is 4 by 8 threads, the shape that reads least, and two warps lie side by side.
constexpr int kWarpRows = 4;
constexpr int kWarpColumns = 8;
constexpr int kWarp = kWarpRows * kWarpColumns;
constexpr int kWarpsAcross = 2;

// The deepest panels that fit. Padding spreads a transposed store over the banks of shared memory.
struct PanelShape {
  PanelShape(const Capabilities& device, int lines, DType sum_dtype) {
    const auto fits = [&] {
      return 2 * depth * (lines + 2 * padding) * sum_dtype.itemsize() <= device.shared_bytes;
    };
    if (!fits()) depth /= 2;
    if (!fits()) padding = 0;
  }

  int depth = 16;
  int padding = kQuad;
};

// Some steps along K of `width` lines of an operand, on their way through registers to shared
// memory, where the lines lie side by side. Threads read along whichever axis is dense.
class Panel {
 public:
  Panel(const Operand& operand, DType sum_dtype, Value origin, Value first_line, int width,
        const PanelShape& shape, int threads)
      : operand_(operand),
        sum_dtype_(sum_dtype),
        words_(static_cast<int>(sum_dtype.itemsize() / 4)),
        pitch_(width + shape.padding),
        half_(shape.depth * pitch_),
        memory_(shared_memory(2 * half_ * words_)),
        along_k_(operand.k_stride == 1) {
    const int quads = width * shape.depth / kQuad;
    const int deep = shape.depth / kQuad;
    for (int first = 0; first < quads; first += threads) {
      const Value quad = (thread() + first) % quads;
      const Value line = select(along_k_, quad / deep, quad % (width / kQuad) * kQuad);
      const Value depth = select(along_k_, quad % deep * kQuad, quad / (width / kQuad));
      // A line past the end only feeds results that are not stored, so any other will do.
      const Value real_line = lesser(first_line + line, operand.lines - 1);
      shares_.push_back({.is_own = quads >= threads ? Value(true) : thread() < quads,
                         .start = origin + real_line * operand.line_stride,
                         .lines_left = operand.lines - real_line,
                         .depth = depth,
                         .slot = depth * pitch_ + line,
                         .held = QuadVariable(register_type(operand.elements.dtype()))});
    }
  }

  // Starts to read the panel at `k`.
  void fetch(Value k, Value end) const {
    for (const Share& share : shares_) {
      const Value at = lesser(k + share.depth, end - 1);
      const Value count = lesser(select(along_k_, end - at, share.lines_left), kQuad);
      const Value stride = select(along_k_, 1, operand_.line_stride);
      share.held.set(
          operand_.elements.load_quad(share.start + at * operand_.k_stride, stride, count));
    }
  }

  // Puts that panel in one half of shared memory, with zeros from `end` on.
  void publish(Value half, Value k, Value end) const {
    for (const Share& share : shares_) {
      Quad held = share.held.get();
      for (Value& x : held) x = scalar::cast(x, operand_.elements.dtype(), sum_dtype_);
      const Value slot = half * half_ + share.slot;
      const auto words = [&](int lane, int depth) {
        return words_of(select(k + share.depth + depth < end, held[lane], 0));
      };
      const auto down = [&] {
        for (int lane = 0; lane < kQuad; ++lane) {
          store_words(memory_, (slot + lane * pitch_) * words_, words(lane, lane));
        }
      };
      const auto across = [&] {
        Values all;
        for (int lane = 0; lane < kQuad; ++lane) all.append(words(lane, 0));
        for (int done = 0; done < all.size(); done += 4) {
          store_words(memory_, slot * words_ + done, std::span(all).subspan(done, 4));
        }
      };
      when(share.is_own, [&] { when(along_k_, down, across); });
    }
  }

  // Appends four lines' elements at one depth.
  void read(Value half, Value depth, Value line, std::vector<Value>& elements) const {
    const Value slot = half * half_ + depth * pitch_ + line;
    for (int done = 0; done < kQuad * words_; done += 4) {
      const Values words = load_words(memory_, slot * words_ + done, 4);
      for (int i = 0; i < 4; i += words_) {
        elements.push_back(from_words(std::span(words).subspan(i), register_type(sum_dtype_)));
      }
    }
  }

 private:
  // One quad that this thread moves.
  struct Share {
    Value is_own;
    Value start;
    Value lines_left;
    Value depth;
    Value slot;
    QuadVariable held;
  };

  const Operand& operand_;
  DType sum_dtype_;
  int words_;
  int pitch_;
  int half_;
  MemoryId memory_;
  Value along_k_;
  std::vector<Share> shares_;
};

// A thread's part of a warp tile. Its quads are a whole round of the warp apart.
class RegisterBlock {
 public:
  RegisterBlock(int quads, Type type)
      : quads_(quads),
        side_(quads * kQuad),
        row_(thread() / kWarp / kWarpsAcross * (kWarpRows * side_) +
             thread() % kWarp / kWarpColumns * kQuad),
        column_(thread() / kWarp % kWarpsAcross * (kWarpColumns * side_) +
                thread() % kWarpColumns * kQuad) {
    for (int lane = 0; lane < kQuad; ++lane) lanes_.emplace_back(type, side_ * quads);
  }

  void accumulate(const Panel& a, const Panel& b, Value half, Value depth) const {
    std::vector<Value> left;
    std::vector<Value> right;
    for (int quad = 0; quad < quads_; ++quad) {
      a.read(half, depth, row_ + quad * kWarpRows * kQuad, left);
      b.read(half, depth, column_ + quad * kWarpColumns * kQuad, right);
    }
    for (int i = 0; i < side_ * side_; ++i) {
      const Variable& sum = lanes_[i % kQuad][i / kQuad];
      sum = add_term(left[i / side_], right[i % side_], sum);
    }
  }

  // Calls `use` for each quad of sums, with its place in the tile. That stands in the shader once.
  void for_each(const std::function<void(Value row, Value column, const Quad&)>& use) const {
    for_range(0, side_ * quads_, 1, [&](Value quad) {
      const Value i = quad / quads_;
      Quad sums;
      for (int lane = 0; lane < kQuad; ++lane) sums[lane] = lanes_[lane].pop();
      use(row_ + i / kQuad * (kWarpRows * kQuad) + i % kQuad,
          column_ + quad % quads_ * (kWarpColumns * kQuad), sums);
    });
  }

 private:
  int quads_;
  int side_;
  Value row_;
  Value column_;
  std::vector<ShiftRegister> lanes_;  // One lane of every quad in each.
};

}  // namespace

Method register_tiles(const Capabilities& device, int quads) {
  const int rows = device.threads / kWarp / kWarpsAcross * kWarpRows * quads * kQuad;
  const int columns = kWarpsAcross * kWarpColumns * quads * kQuad;
  const auto multiply = [=](CommandList& list, const Product& product, const Spans& spans) {
    Dispatch dispatch(list, "register_tiles");
    const Tiles tiles(dispatch, product, spans, rows, columns);
    return dispatch.run(tiles.groups(), [&] {
      const Tiles::Tile tile = tiles.own();
      const DType dtype = product.sum_dtype;
      const PanelShape shape(list.capabilities(), rows + columns, dtype);
      const Panel left(tiles.a, dtype, tile.a_origin, tile.first_row, rows, shape,
                       dispatch.threads());
      const Panel right(tiles.b, dtype, tile.b_origin, tile.first_column, columns, shape,
                        dispatch.threads());
      const RegisterBlock block(quads, register_type(dtype));

      // The first round only fetches and publishes, and the last only multiplies.
      const Variable half(0);
      for_range(tile.begin, tile.end + shape.depth, shape.depth, [&](Value k) {
        when(k < tile.end, [&] {
          left.fetch(k, tile.end);
          right.fetch(k, tile.end);
        });
        when(k != tile.begin, [&] {
          for_range(0, shape.depth, 1,
                    [&](Value depth) { block.accumulate(left, right, half, depth); });
        });
        half = half ^ 1;
        left.publish(half, k, tile.end);
        right.publish(half, k, tile.end);
        barrier();
      });
      block.for_each(
          [&](Value row, Value column, const Quad& sums) { tiles.store(tile, row, column, sums); });
    });
  };
  return {rows, columns, multiply};
}

}  // namespace weft::detail::gpu
