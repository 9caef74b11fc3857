// Chooses how to multiply. Products that would leave most of a tile empty are reductions, and with
// too few tiles to fill a device, a long K is cut into spans, whose results are then added.

#include <algorithm>
#include <utility>

#include "weft/array/schedule/unroll.h"
#include "weft/gpu/kernels/occupancy.h"
#include "weft/gpu/kernels/product.h"
#include "weft/gpu/kernels/reduce.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kLongestUncut = 1024;  // It takes about as long as a second dispatch.
constexpr int64_t kShortestSpan = 128;
constexpr int64_t kLongestSpan = 32768;   // It bounds the time of one loop.
constexpr int64_t kShortestVector = 256;  // Along both axes of the matrix, for `vector_tiles`.

int64_t span_length(const Capabilities& device, const Product& product, const Method& method) {
  const int64_t tiles = product.tiles(method.rows, method.columns);
  const int64_t wanted = product.k > kLongestUncut ? std::max<int64_t>(kBusyGroups / tiles, 1) : 1;
  const int64_t most =
      std::min<int64_t>(device.buffer_bytes / product.sum_dtype.itemsize(), INT32_MAX) /
      product.size();
  const int64_t length =
      std::max(std::clamp(ceil_divide(product.k, wanted), kShortestSpan, kLongestSpan),
               ceil_divide(product.k, std::max<int64_t>(most, 1)));
  return ceil_divide(length, Spans::kSpanStep) * Spans::kSpanStep;
}

class Multiplication {
 public:
  // `epilogue` may be null.
  Multiplication(CommandList& list, const Pass& pass, const Finish* epilogue)
      : list_(list), pass_(pass), product_(pass), epilogue_(epilogue) {}

  void add() {
    const Capabilities& device = list_.capabilities();
    const int64_t m = product_.a.lines;
    const int64_t n = product_.b.lines;
    if (std::min(m, n) == 1 && std::min(m * n, product_.k) >= kShortestVector) {
      // With one line on either side, the transposed product has the same elements.
      if (n == 1) std::swap(product_.a, product_.b);
      by_tiles(vector_tiles(device, product_), Intent::kRun);
      return;
    }
    const auto tiles = [&](int scale) {
      return matrix_tiles(device, product_.dtype, scale).value_or(register_tiles(device, scale));
    };
    const Method small = tiles(1);
    const Method large = tiles(product_.dtype.itemsize() == 8 ? 1 : 2);
    const bool is_thin = product_.k > 0 && (std::min(m, n) <= 2 || m * n <= 64);
    const bool fills_large = std::min(m, n) > small.columns &&
                             product_.tiles(large.rows, large.columns) >= kBusyGroups / 2;
    const bool compiled =
        is_thin ? by_reduction(Intent::kRun) : by_tiles(fills_large ? large : small, Intent::kRun);
    // Each epilogue would need all of them again.
    if (!compiled || epilogue_ != nullptr || product_.k == 0) return;
    by_reduction(Intent::kPrecompile);
    by_tiles(small, Intent::kPrecompile);
    by_tiles(large, Intent::kPrecompile);
  }

 private:
  bool by_reduction(Intent intent) { return reduce(list_, as_sum(pass_), intent, epilogue_); }

  bool by_tiles(const Method& method, Intent intent) {
    const int64_t length = span_length(list_.capabilities(), product_, method);
    const int64_t count = std::max<int64_t>(ceil_divide(product_.k, length), 1);
    const BufferView output = {pass_.writes[0], pass_.output()};
    const Argument all = {product_.sum_dtype, Layout({count, product_.size()})};
    const BufferView parts = {list_.temporary(count * product_.size() * all.dtype.itemsize()), all};

    const Finish finish = count > 1              ? Finish::store(parts)
                          : epilogue_ != nullptr ? *epilogue_
                                                 : Finish::store(output);
    const bool compiled = method.multiply(list_, product_, {length, count, finish, intent});
    if (count > 1 || (compiled && epilogue_ == nullptr)) {
      reduce(list_, plain_pass(Reduce{Reduction::kSum, {0}}, parts, output),
             count > 1 ? intent : Intent::kPrecompile, epilogue_);
    }
    return compiled;
  }

  CommandList& list_;
  const Pass& pass_;
  Product product_;
  const Finish* epilogue_;
};

}  // namespace

void add(const Matmul&, CommandList& list, const Pass& pass) {
  Multiplication(list, pass, nullptr).add();
}

void add_with_epilogue(CommandList& list, const Pass& product, const Pass& map) {
  const Finish epilogue = {map, product.writes[0]};
  Multiplication(list, product, &epilogue).add();
}

}  // namespace weft::detail::gpu
