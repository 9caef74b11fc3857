#include "weft/array/cpu/interpreter/fold_order.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "weft/array/cpu/interpreter/tile.h"

namespace weft::detail::cpu {
namespace {

// How many terms one chain takes side by side.
constexpr int64_t kDepth = 128;

}  // namespace

FoldOrder::FoldOrder(const Pass& pass)
    : kept(element_count(pass.output().layout.shape)), reduced(element_count(pass.domain) / kept) {
  int last = pass.domain.size() - 1;
  while (last > 0 && pass.domain[last] == 1) --last;
  along_rows = reduced >= kFewestForChains && std::get<Reduce>(pass.primitive).axes.contains(last);
  choose_chains();
}

FoldOrder FoldOrder::next_stage() const {
  FoldOrder next = *this;
  next.reduced = chunks();
  next.choose_chains();
  return next;
}

// Side by side, the chains of few results fill a block together.
void FoldOrder::choose_chains() {
  chains = along_rows                   ? kRowChains
           : reduced < kFewestForChains ? 1
                                        : std::max<int64_t>(kBlock / kept, 1);
  chunk = along_rows ? kBlock : kDepth * chains;
}

uint64_t identity_bits(Reduction reduction, DType dtype) {
  using enum Reduction;
  using Limits = std::numeric_limits<double>;
  const bool is_max = reduction == kMax || reduction == kFmax;
  if (reduction == kSum) return 0;
  if (is_float(dtype)) {
    const double value = reduction == kProd ? 1
                         : reduction == kFmin || reduction == kFmax
                             ? Limits::quiet_NaN()
                             : Limits::infinity() * (is_max ? -1 : 1);
    return dtype == float64 ? std::bit_cast<uint64_t>(value)
                            : std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  if (reduction == kProd) return 1;
  const uint64_t highest = UINT64_MAX >> (64 - 8 * dtype.itemsize() + (is_signed(dtype) ? 1 : 0));
  return !is_max ? highest : is_signed(dtype) ? ~highest : 0;
}

}  // namespace weft::detail::cpu
