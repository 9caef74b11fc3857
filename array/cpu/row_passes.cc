#include "weft/array/cpu/row_passes.h"

#include <algorithm>

#include "weft/array/cpu/allocator.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// The elements of the rows that are taken together: enough to pay for preparing each pass, and so
// few that what one pass writes, the next finds in L2.
constexpr int64_t kSmallestBand = 16 * kBlock;
constexpr int64_t kLargestBand = 64 * kBlock;
constexpr int kBandsForThread = 8;
// Past this a row leaves the cache anyway, and threads do better to share each pass.
constexpr int64_t kLongestRow = 64 * kBlock;

int64_t bytes_per_row(const Launch& pass) {
  return pass.kernel.output.layout.strides[0] * pass.kernel.output.dtype.itemsize();
}

// The same memory, for a pass that finds its band in the cache. A program takes a buffer's size
// only as a reason to prefetch from it, so this one claims none.
BufferRef as_cached(const Buffer& buffer) {
  return BufferRef::adopt(new Buffer(buffer.data(), 0, Buffer::Owner::kOther));
}

// Runs the passes on one band of rows after another.
class Band {
 public:
  Band(const RowPasses& all, std::span<const BufferRef> buffers, int64_t height)
      : all_(all), buffers_(buffers), passes_(all.passes) {
    for (const Launch& pass : passes_) {
      temporaries_.push_back(buffers[pass.output] ? BufferRef()
                                                  : allocate(height * bytes_per_row(pass)));
    }
  }

  void run(int64_t first_row, int64_t rows) {
    SmallVector<const std::byte*, 8> in_cache;
    for (size_t p = 0; p < passes_.size(); ++p) {
      Launch& pass = passes_[p];
      Kernel& kernel = pass.kernel;
      kernel.domain[0] = kernel.output.layout.shape[0] = rows;
      SmallVector<const Buffer*, 8> arguments;
      SmallVector<BufferRef, 8> cached;
      for (int i = 0; i < pass.arguments.size(); ++i) {
        const Buffer* temporary = temporary_in(pass.arguments[i]);
        Layout& layout = kernel.arguments[i].layout;
        layout.shape[0] = rows;
        layout.offset = all_.passes[p].kernel.arguments[i].layout.offset +
                        (temporary != nullptr ? 0 : first_row * layout.strides[0]);
        const bool has_buffer = temporary == nullptr && pass.arguments[i] != kNoSlot;
        arguments.push_back(has_buffer ? buffers_[pass.arguments[i]].get() : temporary);
      }
      for (const Buffer*& buffer : arguments) {
        if (buffer == nullptr || !in_cache.contains(buffer->data())) continue;
        buffer = cached.emplace_back(as_cached(*buffer)).get();
      }
      for (const Buffer* buffer : arguments) {
        if (buffer != nullptr) in_cache.push_back(buffer->data());
      }
      std::byte* start = temporaries_[p]
                             ? temporaries_[p]->data()
                             : buffers_[pass.output]->data() + first_row * bytes_per_row(pass);
      Buffer output(start, rows * bytes_per_row(pass), Buffer::Owner::kOther);
      run_kernel(kernel, arguments, output);
    }
  }

 private:
  const Buffer* temporary_in(Slot slot) const {
    const auto writer = std::ranges::find(passes_, slot, &Launch::output);
    return writer == passes_.end() ? nullptr : temporaries_[writer - passes_.begin()].get();
  }

  const RowPasses& all_;
  std::span<const BufferRef> buffers_;
  std::vector<Launch> passes_;  // Cut down to the current band.
  SmallVector<BufferRef, 8> temporaries_;
};

}  // namespace

void run_rows(const RowPasses& passes, std::span<const BufferRef> buffers) {
  int64_t length = 1;
  int64_t work = 0;
  for (const Launch& pass : passes.passes) {
    const int64_t count = element_count(pass.kernel.domain);
    length = std::max(length, count / passes.rows);
    work += count * (pass.kernel.program.size() + 1);
  }
  const int threads = threads_for(work);
  const int64_t size =
      std::clamp(passes.rows * length / threads / kBandsForThread, kSmallestBand, kLargestBand);
  const int64_t height =
      length > kLongestRow ? passes.rows : std::min(ceil_divide(size, length), passes.rows);
  parallel_for(threads, ceil_divide(passes.rows, height), [&](int64_t begin, int64_t end, int) {
    Band band(passes, buffers, height);
    for (int64_t i = begin; i < end; ++i)
      band.run(i * height, std::min(height, passes.rows - i * height));
  });
}

}  // namespace weft::detail::cpu
