#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "weft/array/host.h"
#include "weft/system/bytes.h"

namespace weft::detail::io {

// Bytes in order, for one thread. Whatever fails is a Fault.
class Reader {
 public:
  virtual ~Reader() = default;

  // Fills `bytes` and returns the count, which is less only at the end.
  virtual int64_t read(MutableBytes bytes) = 0;

  // Nothing for a stream.
  virtual std::optional<int64_t> remaining() const = 0;

  // The next bytes as a C-ordered array, which the caller may still change. No more is allocated
  // than the input turns out to hold.
  virtual Unwritten read_array(const Shape& shape, DType dtype);

  // The next `count` bytes, or all that are left.
  std::string read_up_to(int64_t count);

  // The next `count` bytes. `what` names them in the error if they are not all there.
  std::string read_exactly(int64_t count, std::string_view what);

  // Gives that error early, if the length of the input is known.
  void require(int64_t count, std::string_view what) const;
};

// Bytes that any thread may read at any offset.
class Storage {
 public:
  virtual ~Storage() = default;

  virtual int64_t size() const = 0;
  // The range must lie within the size.
  virtual void read(int64_t offset, MutableBytes bytes) const = 0;
  // Such a range in memory of its own, without reading it. It is null unless this is a file.
  virtual std::shared_ptr<std::byte> map(int64_t /*offset*/, int64_t /*size*/) const {
    return nullptr;
  }
};

// Reads [begin, end) of a storage, which must outlive it.
class RangeReader : public Reader {
 public:
  RangeReader(const Storage& storage, int64_t begin, int64_t end)
      : storage_(storage), position_(begin), end_(end) {}

  int64_t read(MutableBytes bytes) override;
  std::optional<int64_t> remaining() const override { return end_ - position_; }

 protected:
  // Passes over `count` bytes, and returns where they start.
  int64_t advance(int64_t count) { return std::exchange(position_, position_ + count); }

 private:
  const Storage& storage_;
  int64_t position_;
  int64_t end_;
};

// Collects a stream in memory that grows with the bytes received.
class Spool final : public Storage {
 public:
  Spool() = default;
  Spool(const Spool&) = delete;
  ~Spool() override { std::free(data_); }

  // Reads until it holds `limit` bytes or the input ends.
  void fill(Reader& reader, int64_t limit);

  MutableBytes bytes() const { return {data_, static_cast<size_t>(size_)}; }
  int64_t size() const override { return size_; }
  void read(int64_t offset, MutableBytes bytes) const override;

 private:
  std::byte* data_ = nullptr;
  int64_t size_ = 0;
};

// Scratch memory from the pool of arrays.
inline Unwritten allocate_bytes(int64_t count) { return allocate_host({count}, uint8); }

// An array over the C-ordered elements at `data`, which `owner` keeps alive.
Unwritten adopt_array(std::byte* data, const Shape& shape, DType dtype,
                      std::shared_ptr<const void> owner);

}  // namespace weft::detail::io
