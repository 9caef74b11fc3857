#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "weft/array/base/counters.h"
#include "weft/array/base/ref.h"
#include "weft/array/base/ref_count.h"

namespace weft::detail {

// Memory on some device, shared by an array and its views. A subclass frees it.
class Buffer {
 public:
  // Only memory of the first kind is written, or counted by `stats()`.
  enum class Owner : uint8_t {
    kWeft,
    kOther,     // Such as a number that a GPU's array keeps on the host.
    kUser,      // Mapped or lent, and unchanged until the buffer dies.
    kVolatile,  // Lent by someone who cannot tell when that is, and may change it between calls.
  };

  Buffer(std::byte* data, int64_t bytes, Owner owner) : data_(data), bytes_(bytes), owner_(owner) {
    if (owner_ != Owner::kWeft) return;
    counters.allocated_bytes.add(bytes_);
    counters.live_bytes.add(bytes_, counters.peak_bytes);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() {
    if (owner_ == Owner::kWeft) counters.live_bytes.add(-bytes_);
  }

  // The host address, aligned for the elements, or null if the memory is a device's.
  std::byte* data() const { return data_; }
  int64_t bytes() const { return bytes_; }
  Owner owner() const { return owner_; }

  // Whether the caller's reference is the only way to see this memory.
  bool writable() const { return owner_ == Owner::kWeft && references_.unique(); }

  // Whether its bytes may change between calls.
  bool is_volatile() const { return owner_ == Owner::kVolatile || being_edited_; }
  // Only for a buffer that no other thread can see.
  void set_being_edited(bool value) { being_edited_ = value; }

  // Whether `at()` has written here, and so probably will again.
  bool written() const { return written_.load(std::memory_order_relaxed); }
  void mark_written() { written_.store(true, std::memory_order_relaxed); }

  friend void retain(Buffer* buffer) { buffer->references_.increment(); }
  friend void release(Buffer* buffer) {
    if (buffer->references_.decrement()) delete buffer;
  }

 private:
  RefCount references_;
  std::byte* data_;
  int64_t bytes_;
  Owner owner_;
  bool being_edited_ = false;
  std::atomic<bool> written_ = false;
};

using BufferRef = Ref<Buffer>;

}  // namespace weft::detail
