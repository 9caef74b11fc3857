#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/cpu/passes/passes.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail::cpu {

// How many rows of this length a kernel takes through all its passes at a time.
int64_t band_of(int64_t rows, int64_t length);

// A Kernel of kind kRows. Threads share out its bands.
class RowKernel {
 public:
  explicit RowKernel(const Kernel& kernel);

  void operator()(std::span<const Binding> buffers, bool may_generate) const;

 private:
  // How a pass finds a band of one argument or output.
  struct Access {
    int buffer;         // A given one, or kNoBuffer for an Iota or a local.
    int64_t start;      // In bytes: where a local lies among a thread's. Negative for an Iota.
    int64_t row_bytes;  // From one row to the next.
  };
  struct BandPass {
    CompiledPass whole;
    CompiledPass last;  // For the last band, if that has fewer rows.
    SmallVector<Access, 4> arguments;
    SmallVector<Access, 2> outputs;
  };

  void run_band(int64_t first_row, std::span<const Binding> buffers, std::byte* locals,
                bool may_generate) const;

  int64_t rows_;
  int64_t band_;
  int64_t work_ = 0;
  int64_t local_bytes_ = 0;
  std::vector<BandPass> passes_;
};

}  // namespace weft::detail::cpu
