#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/cpu/codegen/lower/packing.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu::codegen {

// A program's small buffers, with their elements held in vectors for as long as it can be. It is a
// write-back cache that works while the program is written, and so costs nothing when that runs.
class HeldMemory {
 public:
  // Only so much of the start of a buffer can be read or written.
  static constexpr int64_t kWindowBytes = 16 << 10;

  // An array in one of the buffers.
  struct View {
    int buffer;
    Argument argument;
  };

  explicit HeldMemory(const Packing& packing) : packing_(packing) {}

  // Returns its number. One that is never flushed needs no address.
  int add_buffer(const Place& start);
  const Place& start_of(int buffer) const { return buffers_[buffer].start; }

  // In C order. The view lies in the window.
  Elements read(const View& view);
  void write(const View& view, const Elements& elements);

  // Stores what has been written within the reach of a view, or anywhere in a buffer.
  void flush(const View& view);
  void flush(int buffer);
  // For memory that something else has written.
  void forget(const View& view);

 private:
  // One for each byte at which an element may start.
  struct Slot {
    Element element = {};
    DType dtype = bool_;
    bool is_dirty = false;
  };
  struct Buffer {
    Place start;
    std::vector<Slot> slots = {};
  };

  std::span<Slot> slots_in(const View& view);
  static void clear(Buffer& buffer, std::span<Slot> slots);
  void load(Buffer& buffer, DType dtype, int64_t place, int64_t last);
  void store(const Buffer& buffer, std::span<Slot> slots);

  const Packing& packing_;
  std::vector<Buffer> buffers_;
};

}  // namespace weft::detail::cpu::codegen
