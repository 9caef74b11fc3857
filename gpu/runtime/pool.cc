#include "weft/gpu/runtime/pool.h"

#include <algorithm>
#include <bit>

#include "weft/array/base/counters.h"
#include "weft/array/types/shape.h"

namespace weft::detail::gpu {
namespace {

// Eight sizes for each doubling, so that arrays of nearly one size share their buffers.
int64_t size_class(int64_t bytes) {
  const int64_t step = std::max<int64_t>(std::bit_floor<uint64_t>(bytes) / 8, 256);
  return ceil_divide(bytes, step) * step;
}

}  // namespace

Pool::Pool(Driver& driver, int64_t largest) : driver_(driver), largest_(largest) {
  driver.make_room = [this] {
    trim(0);
    driver_.finish();
  };
}

std::shared_ptr<Memory> Pool::take(int64_t needed) {
  const int64_t bytes = std::min(size_class(needed), largest_);
  {
    const std::lock_guard lock(mutex_);
    for (std::vector<Entries::iterator>& fitting = by_size_[bytes]; !fitting.empty();) {
      std::shared_ptr<Memory> memory = std::move(*fitting.back());
      by_age_.erase(fitting.back());
      fitting.pop_back();
      bytes_ -= bytes;
      counters.pooled_bytes.add(-bytes);
      if (!memory->is_spoilt()) return memory;
    }
  }
  if (std::shared_ptr<Memory> memory = driver_.allocate(bytes)) return memory;
  driver_.make_room();
  // The rounding itself may be what does not fit.
  return driver_.allocate(ceil_divide(needed, 16) * 16);
}

void Pool::give_back(std::shared_ptr<Memory> memory) {
  const int64_t bytes = memory->bytes;
  if (bytes > driver_.pool_limit()) return;
  {
    const std::lock_guard lock(mutex_);
    by_size_[bytes].push_back(by_age_.insert(by_age_.end(), std::move(memory)));
    bytes_ += bytes;
    counters.pooled_bytes.add(bytes);
  }
  trim(driver_.pool_limit());
}

void Pool::trim(int64_t limit) {
  Entries dropped;  // Outlives the lock.
  const std::lock_guard lock(mutex_);
  while (bytes_ > limit) {
    const int64_t bytes = by_age_.front()->bytes;
    std::vector<Entries::iterator>& fitting = by_size_[bytes];
    fitting.erase(fitting.begin());
    dropped.splice(dropped.end(), by_age_, by_age_.begin());
    bytes_ -= bytes;
    counters.pooled_bytes.add(-bytes);
  }
}

}  // namespace weft::detail::gpu
