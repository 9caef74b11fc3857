#pragma once

#include <cstdint>

namespace weft::benchmarks {

// Follows the resident memory of this process, as Linux counts it. `resident_growth` in
// programs/peer.py measures the peers in the same way.
class ResidentPeak {
 public:
  // Gives the allocator's free pages back first, so that using them again counts.
  ResidentPeak();

  // The most bytes by which the process has grown since, without the code that it has paged in.
  int64_t growth() const;

 private:
  int64_t start_;
};

}  // namespace weft::benchmarks
