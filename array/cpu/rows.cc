#include "weft/array/cpu/rows.h"

#include <algorithm>
#include <map>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

// The elements of the rows that are taken together: enough to pay for starting each pass, and so
// few that what one pass writes, the next finds in L2.
constexpr int64_t kSmallestBand = 16 * kBlock;
constexpr int64_t kLargestBand = 32 * kBlock;
constexpr int kFewestBands = 32;
// Past this a row leaves the cache anyway, and threads do better to share each pass.
constexpr int64_t kLongestRow = 64 * kBlock;

CompiledPass compile_band(const Pass& whole, int64_t rows) {
  Pass band = whole;
  band.domain[0] = rows;
  for (Argument& argument : std::span(band.arguments).subspan(whole_operands(whole)))
    argument.layout.shape[0] = rows;
  for (Argument& output : band.outputs) output.layout.shape[0] = rows;
  return is<Reduce>(whole.primitive) ? compile_reduction(band, FoldOrder(whole)) : compile(band);
}

int64_t row_bytes_of(const Argument& argument) {
  return argument.layout.strides[0] * argument.dtype.itemsize();
}

}  // namespace

int64_t band_of(int64_t rows, int64_t length) {
  const int64_t size = std::clamp(rows * length / kFewestBands, kSmallestBand, kLargestBand);
  return length > kLongestRow ? rows : std::min(ceil_divide(size, length), rows);
}

RowKernel::RowKernel(const Kernel& kernel) : rows_(kernel.passes[0].domain[0]), band_(kernel.band) {
  std::map<int, int64_t> local_starts;
  const auto access_to = [&](const Argument& argument, int buffer) -> Access {
    if (buffer == kNoBuffer) return {kNoBuffer, -1, 0};
    if (buffer >= kernel.given_buffers) {
      return {kNoBuffer, local_starts.at(buffer), 0};
    }
    return {buffer, 0, row_bytes_of(argument)};
  };
  for (const Pass& pass : kernel.passes) {
    work_ += element_count(pass.domain) * pass.program.size() +
             std::max(element_count(pass.domain), element_count(pass.output().layout.shape));
    BandPass& compiled = passes_.emplace_back();
    compiled.whole = compile_band(pass, band_);
    if (rows_ % band_ != 0) compiled.last = compile_band(pass, rows_ % band_);
    const int whole = whole_operands(pass);
    for (int i = 0; i < pass.reads.size(); ++i) {
      compiled.arguments.push_back(i < whole ? Access{pass.reads[i], 0, 0}
                                             : access_to(pass.arguments[i], pass.reads[i]));
    }
    for (int i = 0; i < pass.writes.size(); ++i) {
      if (pass.writes[i] >= kernel.given_buffers &&
          local_starts.try_emplace(pass.writes[i], local_bytes_).second) {
        local_bytes_ += ceil_divide(band_ * row_bytes_of(pass.outputs[i]), kCacheLine) * kCacheLine;
      }
      compiled.outputs.push_back(access_to(pass.outputs[i], pass.writes[i]));
    }
  }
}

void RowKernel::operator()(std::span<const Binding> buffers, bool may_generate) const {
  const int64_t bands = ceil_divide(rows_, band_);
  const int threads = static_cast<int>(std::min<int64_t>(threads_for(work_), bands));
  const auto run_bands = [&](int64_t begin, int64_t end, int /*worker*/) {
    const Scratch locals(1, local_bytes_);
    for (int64_t i = begin; i < end; ++i)
      run_band(i * band_, buffers, locals.block(0), may_generate);
  };
  // The passes of a single band share their own work among threads.
  if (bands == 1) return run_bands(0, 1, 0);
  parallel_for(threads, bands, run_bands);
}

void RowKernel::run_band(int64_t first_row, std::span<const Binding> buffers, std::byte* locals,
                         bool may_generate) const {
  const auto addresses_of = [&](std::span<const Access> accesses) {
    SmallVector<Address, 8> addresses;
    for (const auto& [buffer, start, row_bytes] : accesses) {
      if (buffer == kNoBuffer) {
        addresses.push_back(start < 0 ? Address() : Address{locals + start, local_bytes_});
        continue;
      }
      addresses.emplace_back(address_of(buffer, buffers)).data += first_row * row_bytes;
    }
    return addresses;
  };
  for (const BandPass& pass : passes_) {
    const CompiledPass& run = first_row + band_ <= rows_ ? pass.whole : pass.last;
    run({addresses_of(pass.arguments), addresses_of(pass.outputs), may_generate});
  }
}

}  // namespace weft::detail::cpu
