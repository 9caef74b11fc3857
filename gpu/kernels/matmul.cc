// A group makes one tile of the result. It takes a panel of each operand at a time through shared
// memory, and each thread keeps a block of the tile in registers. Products that would leave most of
// a tile empty are reductions instead.

#include <algorithm>
#include <vector>

#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/reduce.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

constexpr int kDepth = 16;            // Of a panel.
constexpr int kThreadsAcross = 16;    // A tile's columns.
constexpr int64_t kBusyGroups = 256;  // Enough for the largest cards.
constexpr int64_t kShortestSpan = 4 * kDepth;
constexpr int64_t kLongestSpan = 2048 * kDepth;  // It bounds the time of one loop.

struct Product {
  Product(const Pass& pass, Buffers buffers)
      : dtype(pass.output().dtype),
        a(pass.arguments[0].layout),
        b(pass.arguments[1].layout),
        buffers(buffers),
        rank(a.shape.size()),
        batch(sub_shape(a.shape, 0, rank - 2)),
        m(a.shape[rank - 2]),
        k(a.shape[rank - 1]),
        n(b.shape[rank - 1]) {}

  DType dtype;
  const Layout& a;
  const Layout& b;
  Buffers buffers;
  int rank;
  Shape batch;
  int64_t m;
  int64_t k;
  int64_t n;
};

// Each thread makes `quads` by `quads` blocks of four by four.
struct Tiling {
  int rows() const { return threads / kThreadsAcross * quads * kQuad; }
  int columns() const { return kThreadsAcross * quads * kQuad; }
  int64_t tiles(const Product& p) const {
    return element_count(p.batch) * ceil_divide(p.m, rows()) * ceil_divide(p.n, columns());
  }

  int threads;
  int quads;
};

// One operand, seen as lines (rows of `a`, columns of `b`) that run along K.
class Operand {
 public:
  Operand(Dispatch& dispatch, const Buffer& buffer, DType dtype, const Layout& layout,
          int line_axis, int k_axis)
      : elements(dispatch.input(buffer, dtype, layout.offset)),
        lines(dispatch.count(layout.shape[line_axis])),
        line_stride(dispatch.word(layout.strides[line_axis])),
        k_stride(dispatch.word(layout.strides[k_axis])) {}

  Elements elements;
  Parameter lines;
  Parameter line_stride;
  Parameter k_stride;
};

// kDepth steps of `width` lines of an operand, on their way through registers to shared memory,
// where the lines lie side by side. Threads read along whichever axis is dense.
class Panel {
 public:
  Panel(const Operand& operand, Value origin, Value first_line, int width, int padding, int threads)
      : operand_(operand),
        words_(static_cast<int>(operand.elements.dtype().itemsize() / 4)),
        pitch_(width + padding),
        memory_(shared_memory(kDepth * pitch_ * words_)),
        along_k_(operand.k_stride == 1) {
    for (int first = 0; first < width * kDepth / kQuad; first += threads) {
      const Value quad = thread() + first;
      const Value line = select(along_k_, quad / (kDepth / kQuad), quad % (width / kQuad) * kQuad);
      const Value depth = select(along_k_, quad % (kDepth / kQuad) * kQuad, quad / (width / kQuad));
      // A line past the end only feeds results that are not stored, so any other will do.
      const Value real_line = lesser(first_line + line, operand.lines - 1);
      shares_.push_back({origin + real_line * operand.line_stride, operand.lines - real_line, depth,
                         depth * pitch_ + line, QuadVariable(type())});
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

  // Puts that panel in shared memory, with zeros from `end` on.
  void publish(Value k, Value end) const {
    for (const Share& share : shares_) {
      const Quad held = share.held.get();
      const auto words = [&](int lane, int depth) {
        return words_of(select(k + share.depth + depth < end, held[lane], 0));
      };
      const auto down = [&] {
        for (int lane = 0; lane < kQuad; ++lane) {
          store_words(memory_, (share.slot + lane * pitch_) * words_, words(lane, lane));
        }
      };
      const auto across = [&] {
        Values all;
        for (int lane = 0; lane < kQuad; ++lane) all.append(words(lane, 0));
        for (int done = 0; done < all.size(); done += 4) {
          store_words(memory_, share.slot * words_ + done, std::span(all).subspan(done, 4));
        }
      };
      when(along_k_, down, across);
    }
  }

  // Appends four lines' elements at one depth.
  void read(Value depth, Value line, std::vector<Value>& elements) const {
    for (int done = 0; done < kQuad * words_; done += 4) {
      const Values words = load_words(memory_, (depth * pitch_ + line) * words_ + done, 4);
      for (int i = 0; i < 4; i += words_) {
        elements.push_back(from_words(std::span(words).subspan(i), type()));
      }
    }
  }

 private:
  // One quad that this thread moves.
  struct Share {
    Value start;
    Value lines_left;
    Value depth;
    Value slot;
    QuadVariable held;
  };

  Type type() const { return register_type(operand_.elements.dtype()); }

  const Operand& operand_;
  int words_;
  int pitch_;
  MemoryId memory_;
  Value along_k_;
  std::vector<Share> shares_;
};

// A thread's part of a tile. Its quads are a whole round of the threads apart.
class RegisterBlock {
 public:
  RegisterBlock(const Tiling& tiling, Type type)
      : side_(tiling.quads * kQuad),
        row_step_(tiling.rows() / tiling.quads),
        column_step_(tiling.columns() / tiling.quads),
        // Each run of 32 threads covers 4 by 8 blocks, the shape that reads least.
        row_((thread() / 8 % 4 + thread() / 64 * 4) * kQuad),
        column_((thread() % 8 + thread() / 32 % 2 * 8) * kQuad) {
    for (int i = 0; i < side_ * side_; ++i) sums_.emplace_back(constant(type, 0));
  }

  void accumulate(const Panel& a, const Panel& b, Value depth) const {
    std::vector<Value> left;
    std::vector<Value> right;
    for (int quad = 0; quad < side_ / kQuad; ++quad) {
      a.read(depth, row_ + quad * row_step_, left);
      b.read(depth, column_ + quad * column_step_, right);
    }
    for (int i = 0; i < side_ * side_; ++i) {
      sums_[i] = add_term(left[i / side_], right[i % side_], sums_[i]);
    }
  }

  // Calls `use` for each quad of sums, with its place in the tile.
  void for_each(const std::function<void(Value row, Value column, const Quad&)>& use) const {
    for (int first = 0; first < side_ * side_; first += kQuad) {
      const int i = first / side_;
      use(row_ + (i / kQuad * row_step_ + i % kQuad),
          column_ + first % side_ / kQuad * column_step_,
          {sums_[first], sums_[first + 1], sums_[first + 2], sums_[first + 3]});
    }
  }

 private:
  int side_;
  int row_step_;
  int column_step_;
  Value row_;
  Value column_;
  std::vector<Variable> sums_;
};

// Writes a whole result for each `span` of K, one after another.
bool multiply_tiles(Runtime& runtime, const Product& p, const Tiling& tiling, int64_t span,
                    Buffer& output, Intent intent) {
  const int64_t spans = std::max<int64_t>(ceil_divide(p.k, span), 1);
  Dispatch dispatch(runtime, "matmul");
  dispatch.option(tiling.quads);
  const Operand a(dispatch, *p.buffers[0], p.dtype, p.a, p.rank - 2, p.rank - 1);
  const Operand b(dispatch, *p.buffers[1], p.dtype, p.b, p.rank - 1, p.rank - 2);
  const Elements out = dispatch.output(output, p.dtype);
  const Walk batch(dispatch, p.batch, {p.a, p.b});
  const Parameter batch_size = dispatch.word(element_count(p.batch));
  const Parameter length = dispatch.count(p.k);
  const Parameter span_length = dispatch.word(span);
  const int64_t sums = tiling.tiles(p) * tiling.rows() * tiling.columns();
  dispatch.add_work(static_cast<double>(sums) * static_cast<double>(p.k) *
                    (p.dtype.itemsize() == 8 ? 8 : 1));

  return dispatch.run(intent == Intent::kRun ? tiling.tiles(p) * spans : 0, [&] {
    const Value across = (b.lines + (tiling.columns() - 1)) / tiling.columns();
    const Value down = (a.lines + (tiling.rows() - 1)) / tiling.rows();
    const Value first_column = group() % across * tiling.columns();
    const Value first_row = group() / across % down * tiling.rows();
    const Value matrix = group() / (across * down);
    const Value begin = matrix / batch_size * span_length;
    const Value end = lesser(begin + span_length, length);

    // Padding spreads a transposed store over the banks of shared memory.
    const int64_t padded =
        (tiling.rows() + tiling.columns() + 2 * kQuad) * kDepth * p.dtype.itemsize();
    const int padding = padded <= dispatch.capabilities().shared_bytes ? kQuad : 0;
    const Values origins = batch[matrix % batch_size];
    const Panel left(a, origins[0], first_row, tiling.rows(), padding, tiling.threads);
    const Panel right(b, origins[1], first_column, tiling.columns(), padding, tiling.threads);
    const RegisterBlock block(tiling, register_type(p.dtype));

    const auto fetch = [&](Value k) {
      when(k < end, [&] {
        left.fetch(k, end);
        right.fetch(k, end);
      });
    };
    fetch(begin);
    for_range(begin, end, kDepth, [&](Value k) {
      left.publish(k, end);
      right.publish(k, end);
      barrier();
      fetch(k + kDepth);
      for_range(0, kDepth, 1, [&](Value depth) { block.accumulate(left, right, depth); });
      barrier();
    });

    block.for_each([&](Value tile_row, Value tile_column, const Quad& sums) {
      const Value row = first_row + tile_row;
      const Value column = first_column + tile_column;
      when(row < a.lines && column < b.lines, [&] {
        const Value place = (matrix * a.lines + row) * b.lines + column;
        out.store_quad(place, 1, lesser(b.lines - column, kQuad), sums);
      });
    });
  });
}

// With too few tiles to fill a device, K is cut into spans, whose results are then added.
bool multiply(Runtime& runtime, const Product& p, const Tiling& tiling, Buffer& output,
              Intent intent) {
  const int64_t wanted = ceil_divide(p.k, std::max<int64_t>(kBusyGroups / tiling.tiles(p), 1));
  const int64_t most_spans = runtime.capabilities().binding_bytes / output.bytes();
  const int64_t length =
      std::max(std::clamp(wanted, kShortestSpan, kLongestSpan), ceil_divide(p.k, most_spans));
  const int64_t span = ceil_divide(length, kDepth) * kDepth;
  const int64_t spans = std::max<int64_t>(ceil_divide(p.k, span), 1);
  const bool adds = spans > 1 && intent == Intent::kRun;
  const BufferRef parts = adds ? runtime.allocate(spans * output.bytes()) : BufferRef();
  Buffer* const first = adds ? parts.get() : &output;

  const bool compiled = multiply_tiles(runtime, p, tiling, span, *first, intent);
  if (adds || compiled) {
    const int64_t size = element_count(p.batch) * p.m * p.n;
    const Pass sum = plain_pass(Reduce{Reduction::kSum, {0}}, {p.dtype, Layout({spans, size})},
                                p.dtype, {1, size});
    reduce(runtime, sum, {&first, 1}, output, adds ? Intent::kRun : Intent::kPrecompile);
  }
  return compiled;
}

// The product as a sum over the last axis of (..., m, n, k).
bool reduce_products(Runtime& runtime, const Product& p, Buffer& output, Intent intent) {
  Shape domain = p.batch;
  domain.append(Shape{p.m, p.n, std::max<int64_t>(p.k, 1)});
  Pass pass(Reduce{Reduction::kSum, {p.rank}}, domain,
            {p.dtype, Layout(sub_shape(domain, 0, p.rank))});
  Layout a = p.a;
  Layout b = p.b;
  std::swap(b.strides[p.rank - 2], b.strides[p.rank - 1]);
  a.strides.insert_at(p.rank - 1, 0);
  b.strides.insert_at(p.rank - 2, 0);
  a.shape = b.shape = domain;
  pass.arguments = {{p.dtype, a}, {p.dtype, b}};
  pass.program = {{Instruction::Kind::kLoad, p.dtype, {0}},
                  {Instruction::Kind::kLoad, p.dtype, {1}},
                  {Instruction::Kind::kMap, p.dtype, {0, 1}, {ScalarOp::kMultiply}}};
  pass.results = {2};
  return reduce(runtime, pass, p.buffers, output, intent);
}

}  // namespace

void run(const Matmul&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output) {
  const Product p(pass, buffers);
  const Tiling small = {runtime.capabilities().threads, 1};
  const Tiling large = {small.threads, p.dtype.itemsize() == 4 ? 2 : 1};
  const std::function<bool(Intent)> methods[] = {
      [&](Intent intent) { return reduce_products(runtime, p, output, intent); },
      [&](Intent intent) { return multiply(runtime, p, small, output, intent); },
      [&](Intent intent) { return multiply(runtime, p, large, output, intent); },
  };
  const bool is_thin = p.k > 0 && (std::min(p.m, p.n) <= 2 || p.m * p.n <= 64);
  const bool fills_large =
      std::min(p.m, p.n) > small.columns() && large.tiles(p) >= kBusyGroups / 2;
  if (methods[is_thin ? 0 : fills_large ? 2 : 1](Intent::kRun)) {
    for (const auto& method : methods) method(Intent::kPrecompile);
  }
}

}  // namespace weft::detail::gpu
