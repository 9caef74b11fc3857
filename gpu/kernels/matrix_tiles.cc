// A product of half floats on cooperative matrices. A group makes one tile of the result, and each
// subgroup some fragments of that, which have the device's own shape. Panels come through two
// halves of shared memory as they lie in the operands, packed and never widened.

#include <algorithm>
#include <bit>
#include <vector>

#include "weft/gpu/kernels/product.h"

namespace weft::detail::gpu {
namespace {

constexpr int kOctet = 8;  // The half floats in one access, and those that pad each row of a panel.

struct Tiling {
  Tiling(const Capabilities& device, const MatrixShape& shape, int scale)
      : shape(shape),
        fragments_down(2 * scale),
        fragments_across(scale),
        subgroups(device.threads / device.subgroup_size),
        across(1 << std::bit_width(static_cast<unsigned>(subgroups)) / 2),
        rows(subgroups / across * fragments_down * shape.m),
        columns(across * fragments_across * shape.n) {
    while (depth > shape.k && shared_bytes() > device.shared_bytes) depth /= 2;
  }

  int fragments() const { return fragments_down * fragments_across; }
  // In words, for a panel of either orientation.
  int panel_size(int width) const { return (width * depth + std::max(width, depth) * kOctet) / 2; }
  // The left panels make way for one fragment of sums from each subgroup.
  int left_words() const { return std::max(2 * panel_size(rows), subgroups * shape.m * shape.n); }
  int shared_bytes() const { return 4 * (left_words() + 2 * panel_size(columns)); }

  MatrixShape shape;
  int fragments_down;  // For each subgroup.
  int fragments_across;
  int subgroups;
  int across;  // The subgroups side by side.
  int rows;
  int columns;
  int depth = Spans::kSpanStep;
};

// `depth` steps of `width` lines of an operand. Its rows run along the operand's dense axis.
class Panel {
 public:
  Panel(const Operand& operand, bool along_k, MemoryId memory, int width, const Tiling& tiling,
        int threads)
      : operand_(operand),
        along_k_(along_k),
        memory_(memory),
        half_(tiling.panel_size(width)),
        octets_(width * tiling.depth / kOctet),
        in_row_((along_k ? tiling.depth : width) / kOctet),
        threads_(threads) {
    for (int first = 0; first < octets_; first += threads) held_.emplace_back(Type::kU32);
  }

  // Starts to read the panel at `k`, with zeros where the operand or the span has ended.
  void fetch(Value origin, Value first_line, Value k, Value end) const {
    const Elements& elements = operand_.elements;
    for (int i = 0; const QuadVariable& held : held_) {
      const Value octet = thread() + i++ * threads_;
      const Value row = octet / in_row_;
      const Value column = octet % in_row_ * kOctet;
      const Value line = first_line + (along_k_ ? row : column);
      const Value step = k + (along_k_ ? column : row);
      const Value place = origin + line * operand_.line_stride + step * operand_.k_stride;
      const Value stride = along_k_ ? operand_.k_stride : operand_.line_stride;
      const Value left = select(line < operand_.lines && step < end,
                                along_k_ ? end - step : operand_.lines - line, 0);
      const auto one_by_one = [&] {
        const auto at = [&](Value j) {
          return select(j < left, elements.load_if(j < left, place + j * stride), 0);
        };
        for_range(0, kOctet, 2, [&](Value j) { held.push(at(j) | at(j + 1) << 16); });
      };
      const auto at_once = [&] {
        const Values words = load_words(elements.memory(), elements.field(place).index, kQuad);
        held.set({words[0], words[1], words[2], words[3]});
      };
      if (elements.is_scalar()) {
        one_by_one();
      } else {
        when(left >= kOctet && stride == 1 && elements.is_aligned(place, kOctet), at_once,
             one_by_one);
      }
    }
  }

  void publish(Value half) const {
    for (int i = 0; const QuadVariable& held : held_) {
      const Value octet = thread() + i++ * threads_;
      const Value index = half * half_ + octet / in_row_ * pitch() + octet % in_row_ * kQuad;
      when(octet < octets_, [&] { store_words(memory_, index, held.get()); });
    }
  }

  Value fragment(Type type, Value half, Value line, int step) const {
    const Value index = along_k_ ? line * pitch() + step / 2 : line / 2 + step * pitch();
    const Major major = along_k_ == (type == Type::kLeftMatrix) ? Major::kRow : Major::kColumn;
    return load_matrix(type, memory_, half * half_ + index, pitch(), major);
  }

 private:
  int pitch() const { return (in_row_ + 1) * kQuad; }

  const Operand& operand_;
  bool along_k_;
  MemoryId memory_;
  int half_;
  int octets_;
  int in_row_;
  int threads_;
  std::vector<QuadVariable> held_;
};

// A subgroup's part of a tile.
class Fragments {
 public:
  Fragments(const Tiling& tiling, int subgroup_size)
      : tiling_(tiling),
        subgroup_size_(subgroup_size),
        subgroup_(thread() / subgroup_size),
        row_(subgroup_ / tiling.across * (tiling_.fragments_down * tiling.shape.m)),
        column_(subgroup_ % tiling.across * (tiling_.fragments_across * tiling.shape.n)),
        sums_(Type::kSumMatrix, tiling.fragments()) {}

  void accumulate(const Panel& a, const Panel& b, Value half) const {
    const auto [m, n, k, is_bfloat16] = tiling_.shape;
    for (int step = 0; step < tiling_.depth; step += k) {
      Values right;
      for (int j = 0; j < tiling_.fragments_across; ++j) {
        right.push_back(b.fragment(Type::kRightMatrix, half, column_ + j * n, step));
      }
      for (int i = 0; i < tiling_.fragments_down; ++i) {
        const Value left = a.fragment(Type::kLeftMatrix, half, row_ + i * m, step);
        for (int j = 0; j < tiling_.fragments_across; ++j) {
          const Variable& sum = sums_[i * tiling_.fragments_across + j];
          sum = multiply_matrices(left, right[j], sum);
        }
      }
    }
  }

  // Calls `use` for each quad of sums, with its place in the tile. Which thread holds which element
  // is the device's secret, so they go through `memory`.
  void for_each(MemoryId memory,
                const std::function<void(Value row, Value column, const Quad&)>& use) const {
    const int m = tiling_.shape.m;
    const int n = tiling_.shape.n;
    const Value start = subgroup_ * (m * n);
    for_range(0, tiling_.fragments(), 1, [&](Value fragment) {
      store_matrix(memory, start, n, sums_.pop());
      barrier();
      for_range(thread() % subgroup_size_ * kQuad, m * n, subgroup_size_ * kQuad, [&](Value i) {
        const Values words = load_words(memory, start + i, kQuad);
        Quad sums;
        for (int lane = 0; lane < kQuad; ++lane) sums[lane] = bitcast(words[lane], Type::kF32);
        use(row_ + fragment / tiling_.fragments_across * m + i / n,
            column_ + fragment % tiling_.fragments_across * n + i % n, sums);
      });
      barrier();
    });
  }

 private:
  const Tiling& tiling_;
  int subgroup_size_;
  Value subgroup_;
  Value row_;
  Value column_;
  ShiftRegister sums_;
};

bool multiply(const Tiling& tiling, CommandList& list, const Product& product, const Spans& spans) {
  Dispatch dispatch(list, "matrix_tiles");
  const bool a_along_k = dispatch.option(product.a.line_stride != 1);
  const bool b_along_k = dispatch.option(product.b.line_stride != 1);
  const Tiles tiles(dispatch, product, spans, tiling.rows, tiling.columns);
  return dispatch.run(tiles.groups(), [&] {
    use_matrices(tiling.shape);
    const Tiles::Tile tile = tiles.own();
    const MemoryId left_memory = shared_memory(tiling.left_words());
    const MemoryId right_memory = shared_memory(2 * tiling.panel_size(tiling.columns));
    const Panel left(tiles.a, a_along_k, left_memory, tiling.rows, tiling, dispatch.threads());
    const Panel right(tiles.b, b_along_k, right_memory, tiling.columns, tiling, dispatch.threads());
    const Fragments fragments(tiling, list.capabilities().subgroup_size);

    // The first round only fetches and publishes, and the last only multiplies.
    const Variable half(0);
    for_range(tile.begin, tile.end + tiling.depth, tiling.depth, [&](Value k) {
      when(k < tile.end, [&] {
        left.fetch(tile.a_origin, tile.first_row, k, tile.end);
        right.fetch(tile.b_origin, tile.first_column, k, tile.end);
      });
      when(k != tile.begin, [&] { fragments.accumulate(left, right, half); });
      half = half ^ 1;
      left.publish(half);
      right.publish(half);
      barrier();
    });
    fragments.for_each(left_memory, [&](Value row, Value column, const Quad& sums) {
      tiles.store(tile, row, column, sums);
    });
  });
}

}  // namespace

std::optional<Method> matrix_tiles(const Capabilities& device, DType dtype, int scale) {
  const auto& shape = dtype == bfloat16 ? device.bfloat16_matrices : device.float16_matrices;
  if (!is_half(dtype) || !shape) return std::nullopt;
  const Tiling tiling(device, *shape, scale);
  if (tiling.shared_bytes() > device.shared_bytes) return std::nullopt;
  return Method{tiling.rows, tiling.columns, std::bind_front(multiply, tiling)};
}

}  // namespace weft::detail::gpu
