#include "weft/array/cpu/memory/allocator.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <deque>
#include <memory>
#include <new>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/base/fork.h"
#include "weft/array/base/process_mutex.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/types/message.h"
#include "weft/system/os/memory.h"

namespace weft::detail::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr int64_t kLargestUnpooled = 32 << 10;
constexpr int64_t kFewestFreeZeros = 32 << 20;
// Under 2 GiB where addresses have 32 bits.
constexpr int64_t kLargest = std::min<int64_t>(PTRDIFF_MAX, INT64_MAX / 2);
constexpr size_t kPoolBytes = size_t{512} << 20;
constexpr size_t kPoolBlocks = 256;

[[noreturn]] void out_of_memory(int64_t bytes) {
  throw MemoryError(message("cannot allocate {} bytes on the CPU", bytes));
}

// Rounds up to one of eight sizes an octave, so that arrays of nearly one size share blocks.
size_t block_size(size_t bytes) {
  const size_t granule = std::bit_floor(bytes) / 8;
  return (bytes + granule - 1) / granule * granule;
}

struct Free {
  void operator()(std::byte* data) const { std::free(data); }
};

struct Block {
  std::unique_ptr<std::byte, Free> data;
  size_t size;
};

void* fresh_block(size_t size) {
  const bool huge = os::kHasVirtualMemory && size >= kHugePage;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePage : kCacheLine, size) != 0) return nullptr;
  if (huge) os::ask_for_huge_pages(data, size);
  return data;
}

// Freed blocks, oldest first.
class Pool {
 public:
  static Pool& instance() {
    return lazy_global([] { return Pool(); });
  }

  // Null if the system has no memory left, even with the pool emptied.
  Block take(size_t size) {
    {
      const std::lock_guard lock(process_mutex<Pool>());
      // The newest is the likeliest to be in a cache still.
      const auto match = std::ranges::find(blocks_.rbegin(), blocks_.rend(), size, &Block::size);
      if (match != blocks_.rend()) return remove(std::prev(match.base()));
    }
    return {std::unique_ptr<std::byte, Free>(obtain([&] { return fresh_block(size); })), size};
  }

  // What `allocate` gives. If that is null at first, the pool is emptied for a second try.
  static std::byte* obtain(const auto& allocate) {
    if (void* data = allocate()) return static_cast<std::byte*>(data);
    instance().shrink_to(0);
    return static_cast<std::byte*>(allocate());
  }

  void give(Block block) {
    if (block.size > kPoolBytes) return;
    {
      const std::lock_guard lock(process_mutex<Pool>());
      bytes_ += block.size;
      counters.pooled_bytes.add(static_cast<int64_t>(block.size));
      blocks_.push_back(std::move(block));
      if (within(kPoolBytes)) return;
    }
    shrink_to(kPoolBytes);
  }

  void shrink_to(size_t bytes) {
    std::vector<Block> evicted;  // Outlives the lock: unmapping is slow.
    const std::lock_guard lock(process_mutex<Pool>());
    while (!within(bytes)) evicted.push_back(remove(blocks_.begin()));
  }

 private:
  bool within(size_t bytes) const { return blocks_.size() <= kPoolBlocks && bytes_ <= bytes; }

  Block remove(const std::deque<Block>::iterator& position) {
    Block block = std::move(*position);
    blocks_.erase(position);
    bytes_ -= block.size;
    counters.pooled_bytes.add(-static_cast<int64_t>(block.size));
    return block;
  }

  std::deque<Block> blocks_;
  size_t bytes_ = 0;
};

class PooledBuffer final : public Buffer {
 public:
  PooledBuffer(Block block, int64_t bytes)
      : Buffer(block.data.get(), bytes, Owner::kWeft), block_(std::move(block)) {}
  ~PooledBuffer() override { Pool::instance().give(std::move(block_)); }

 private:
  Block block_;
};

class MappedZeros final : public Buffer {
 public:
  MappedZeros(void* pages, int64_t bytes)
      : Buffer(static_cast<std::byte*>(pages), bytes, Owner::kWeft) {
    os::ask_for_huge_pages(pages, bytes);
  }
  ~MappedZeros() override { os::unmap(data(), bytes()); }
};

// Shares one allocation with its elements, which follow it.
class SmallBuffer final : public Buffer {
 public:
  static SmallBuffer* make(int64_t bytes) {
    const size_t size = sizeof(SmallBuffer) + kCacheLine + bytes;
    std::byte* const memory = Pool::obtain([&] { return std::malloc(size); });
    if (memory == nullptr) out_of_memory(bytes);
    std::byte* const end = memory + sizeof(SmallBuffer);
    return new (memory) SmallBuffer(end + bytes_to_next_line(end), bytes, Owner::kWeft);
  }

  // NOLINTNEXTLINE(misc-new-delete-overloads): `make` is the matching allocation.
  static void operator delete(void* memory) { std::free(memory); }

 private:
  using Buffer::Buffer;
};

}  // namespace

BufferRef allocate(int64_t bytes) {
  if (bytes <= kLargestUnpooled) return BufferRef::adopt(SmallBuffer::make(bytes));
  if (bytes > kLargest) out_of_memory(bytes);
  Block block = Pool::instance().take(block_size(bytes));
  if (!block.data) out_of_memory(bytes);
  return BufferRef::adopt(new PooledBuffer(std::move(block), bytes));
}

BufferRef allocate_free_zeros(int64_t bytes) {
  if (!os::kHasVirtualMemory || bytes < kFewestFreeZeros) return {};
  void* pages = os::map_zeros(bytes);
  return pages == nullptr ? BufferRef() : BufferRef::adopt(new MappedZeros(pages, bytes));
}

}  // namespace weft::detail::cpu
