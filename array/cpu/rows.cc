#include "weft/array/cpu/rows.h"

#include <algorithm>
#include <map>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {
namespace {

// The elements of the rows that are taken together: enough to pay for starting each pass, and so
// few that what one pass writes, the next finds in L2.
constexpr int64_t kSmallestBand = 16 * kBlock;
constexpr int64_t kLargestBand = 32 * kBlock;
constexpr int kFewestBands = 32;
// Past this a row leaves the cache anyway, and threads do better to share each pass.
constexpr int64_t kLongestRow = 64 * kBlock;

// Shorter slabs are better copied together.
constexpr int64_t kShortestSlabInPlace = 32;

CompiledPass compile_band(const Pass& whole, int64_t rows) {
  Pass band = whole;
  band.domain[0] = rows;
  for (int i = 0; i < band.arguments.size(); ++i) {
    if (has_rows(whole, i)) band.arguments[i].layout.shape[0] = rows;
  }
  for (Argument& output : band.outputs) output.layout.shape[0] = rows;
  if (whole.writes[0] == kGatheredSlabs) return compile_slab_addresses(band);
  return is<Reduce>(whole.primitive) ? compile_reduction(band, FoldOrder(whole)) : compile(band);
}

// If the pass is a Gather whose readers can all take its slabs where they lie, makes them do so.
void read_slabs_in_place(Pass& gather, std::span<Pass> later) {
  const Layout& source = gather.arguments[0].layout;
  const Layout slab = source.axes(gather.results.size(), source.shape.size());
  const int64_t length = element_count(slab.shape);
  if (length < kShortestSlabInPlace || !slab.contiguous()) return;
  std::vector<std::pair<Layout*, int*>> readers;
  for (Pass& pass : later) {
    for (int i = 0; i < pass.reads.size(); ++i) {
      if (pass.reads[i] != gather.writes[0]) continue;
      Layout& layout = pass.arguments[i].layout;
      const bool takes_slabs =
          layout.contiguous() && layout.offset == 0 && layout.shape.back() == length;
      if (!takes_slabs || !is<Map, Reduce>(pass.primitive) || has_cuts(pass)) return;
      readers.emplace_back(&layout, &pass.reads[i]);
    }
  }
  for (const auto [layout, buffer] : readers) {
    for (int64_t& stride : std::span(layout->strides).first(layout->shape.size() - 1)) {
      stride = stride / length * kSlabPitch;
    }
    *buffer = kGatheredSlabs;
  }
  gather.writes[0] = kGatheredSlabs;
}

int64_t row_bytes_of(const Argument& argument) {
  return argument.layout.strides[0] * argument.dtype.itemsize();
}

}  // namespace

int64_t band_of(int64_t rows, int64_t length) {
  const int64_t size = std::clamp(rows * length / kFewestBands, kSmallestBand, kLargestBand);
  if (length > kLongestRow) return rows;
  int64_t band = std::min(ceil_divide(size, length), rows);
  // A product of a single row adds in another order.
  while (band > 2 && rows % band == 1) ++band;
  return band;
}

RowKernel::RowKernel(const Kernel& kernel) : rows_(kernel.passes[0].domain[0]), band_(kernel.band) {
  std::vector<Pass> passes(kernel.passes.begin(), kernel.passes.end());
  std::map<int, int64_t> local_starts;
  const auto access_to = [&](int buffer, int64_t row_bytes) -> Access {
    if (buffer == kNoBuffer) return {kNoBuffer, -1, 0};
    if (buffer >= kernel.given_buffers) return {kNoBuffer, local_starts.at(buffer), 0};
    return {buffer, 0, row_bytes};
  };
  for (size_t number = 0; number < passes.size(); ++number) {
    const Pass& original = kernel.passes[number];
    Pass& pass = passes[number];
    const int64_t size = element_count(pass.domain);
    work_ += size * pass.program.size() + std::max(size, element_count(pass.output().layout.shape));
    if (is<Gather>(pass.primitive) && pass.writes[0] >= kernel.given_buffers) {
      read_slabs_in_place(pass, std::span(passes).subspan(number + 1));
    }
    BandPass& compiled = passes_.emplace_back();
    compiled.whole = compile_band(pass, band_);
    if (rows_ % band_ != 0) compiled.last = compile_band(pass, rows_ % band_);
    for (int i = 0; const int buffer : original.reads) {
      compiled.arguments.push_back(
          access_to(buffer, has_rows(original, i) ? row_bytes_of(original.arguments[i]) : 0));
      ++i;
    }
    for (int i = 0; const int buffer : original.writes) {
      const int64_t row_bytes = row_bytes_of(original.outputs[i++]);
      if (buffer >= kernel.given_buffers && local_starts.try_emplace(buffer, local_bytes_).second) {
        local_bytes_ += ceil_divide(band_ * row_bytes, kCacheLine) * kCacheLine;
      }
      compiled.outputs.push_back(access_to(buffer, row_bytes));
    }
  }
}

void RowKernel::operator()(std::span<const Binding> buffers, bool may_generate) const {
  const int64_t bands = ceil_divide(rows_, band_);
  const int threads = static_cast<int>(std::min<int64_t>(threads_for(work_), bands));
  const auto run_bands = [&](int64_t begin, int64_t end, int /*worker*/) {
    const Scratch locals(1, local_bytes_ + codegen::kSlabsAhead * int64_t{sizeof(Address)});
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
        addresses.push_back(start < 0 ? Address() : locals + start);
        continue;
      }
      addresses.push_back(address_of(buffer, buffers) + first_row * row_bytes);
    }
    return addresses;
  };
  const int64_t footprint = footprint_of(buffers);
  for (const BandPass& pass : passes_) {
    const CompiledPass& run = first_row + band_ <= rows_ ? pass.whole : pass.last;
    run({addresses_of(pass.arguments), addresses_of(pass.outputs), footprint, may_generate});
  }
}

}  // namespace weft::detail::cpu
