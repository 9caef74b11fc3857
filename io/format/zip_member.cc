#include "weft/io/format/zip_member.h"

#include <algorithm>

#include "weft/io/codec/crc32.h"
#include "weft/io/codec/deflate.h"
#include "weft/io/format/signature.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

void check_crc(const ZipEntry& entry, uint32_t crc) {
  if (crc != entry.crc) fail("bad CRC: {:08x} expected, {:08x} found", entry.crc, crc);
}

void check_size(const ZipEntry& entry, int64_t max_bytes) {
  if (entry.size > max_bytes) {
    fail("the member has {} bytes, and max_bytes is {}", entry.size, max_bytes);
  }
}

class StoredReader final : public RangeReader {
 public:
  StoredReader(const Storage& storage, const ZipEntry& entry, int64_t offset)
      : RangeReader(storage, offset, offset + entry.size), entry_(entry) {}

  int64_t read(MutableBytes bytes) override {
    constexpr size_t kCachedSize = 256 << 10;  // Each step is summed while it is still in cache.
    int64_t total = 0;
    while (total < std::ssize(bytes) && remaining() > 0) {
      const MutableBytes rest = bytes.subspan(total);
      const int64_t count = RangeReader::read(rest.first(std::min(rest.size(), kCachedSize)));
      crc_ = crc32(crc_, rest.first(count));
      total += count;
    }
    if (remaining() == 0) check_crc(entry_, crc_);
    return total;
  }

 private:
  const ZipEntry& entry_;
  uint32_t crc_ = 0;
};

// libdeflate cannot stop part of the way, so even the header needs the whole member inflated.
Unwritten inflate_member(const Storage& storage, const ZipEntry& entry, int64_t offset) {
  const Unwritten compressed = allocate_bytes(entry.stored_size);
  storage.read(offset, compressed.bytes);
  Unwritten content = allocate_bytes(entry.size);
  const Inflated outcome = inflate(compressed.bytes, content.bytes);
  if (outcome == Inflated::kCorrupt) fail("the compressed data is corrupt");
  if (outcome != Inflated::kExactly) {
    fail("the member inflates to {} than the {} bytes that it declares",
         outcome == Inflated::kTooLong ? "more" : "less", entry.size);
  }
  check_crc(entry, crc32(0, content.bytes));
  return content;
}

// An array takes the inflated content where it lies.
class InflatedReader final : public Reader {
 public:
  explicit InflatedReader(const Unwritten& content)
      : content_(content.array), rest_(content.bytes) {}

  int64_t read(MutableBytes bytes) override {
    const int64_t count = std::min(std::ssize(bytes), std::ssize(rest_));
    std::copy_n(advance(count), count, bytes.data());
    return count;
  }

  std::optional<int64_t> remaining() const override { return std::ssize(rest_); }

  Unwritten read_array(const Shape& shape, DType dtype) override {
    const int64_t count = element_count(shape) * dtype.itemsize();
    require(count, "data");
    return adopt_array(advance(count), shape, dtype, std::make_shared<Array>(content_));
  }

 private:
  std::byte* advance(int64_t count) { return std::exchange(rest_, rest_.subspan(count)).data(); }

  Array content_;
  MutableBytes rest_;
};

// Where the member's data starts. Of the local header only the name and the lengths are used: a
// writer that cannot seek leaves the rest blank.
int64_t locate_data(const Storage& storage, const ZipEntry& entry) {
  const auto check_room = [&](int64_t offset, int64_t size) {
    if (size > entry.limit - offset) {
      fail(
          "the member overlaps another or leaves the file: {} bytes expected at offset {}, {} "
          "present",
          size, offset, std::max<int64_t>(entry.limit - offset, 0));
    }
  };
  const int64_t named_size = kZipLocalSize + std::ssize(entry.name);
  check_room(entry.offset, named_size);
  const std::string header = RangeReader(storage, entry.offset, entry.limit).read_up_to(named_size);
  if (!header.starts_with(kZipLocalSignature)) fail("the member's local header is corrupt");
  if (integer_at(header, 26, 2) != entry.name.size() || !header.ends_with(entry.name)) {
    fail("the member's local header has another name");
  }
  const int64_t offset = entry.offset + named_size + Int(integer_at(header, 28, 2));
  check_room(offset, entry.stored_size);
  return offset;
}

}  // namespace

std::unique_ptr<Reader> open_zip_member(const Storage& storage, const ZipEntry& entry,
                                        int64_t max_bytes) {
  if ((entry.flags & kZipEncryptedFlag) != 0) fail("the member is encrypted");
  const int64_t offset = locate_data(storage, entry);
  switch (entry.method) {
    case ZipMethod::kStored:
      if (entry.size != entry.stored_size) {
        fail("the member declares {} bytes, but stores {}", entry.size, entry.stored_size);
      }
      check_size(entry, max_bytes);
      return std::make_unique<StoredReader>(storage, entry, offset);
    case ZipMethod::kDeflated:
      if (ceil_divide(entry.size, kMaxInflation) > entry.stored_size) {
        fail("the member declares {} bytes, over {} times the {} that it stores", entry.size,
             kMaxInflation, entry.stored_size);
      }
      check_size(entry, max_bytes);
      return std::make_unique<InflatedReader>(inflate_member(storage, entry, offset));
  }
  fail("zip method {} is not supported, only stored and deflate", static_cast<int>(entry.method));
}

}  // namespace weft::detail::io
