#include "weft/io/format/zip_writer.h"

#include <algorithm>
#include <vector>

#include "weft/io/bytes/reader.h"
#include "weft/io/codec/crc32.h"
#include "weft/io/codec/deflate.h"
#include "weft/io/format/signature.h"

namespace weft::detail::io {
namespace {

constexpr int kVersion = 45;  // 4.5, which brought ZIP64.
constexpr int kMadeOnUnix = 3 << 8;
constexpr int kEarliestDate = 0x21;  // 1980-01-01.
constexpr int kAttributes = 0600 << 16;

// Python turns to ZIP64 at 2 GiB, not 4.
constexpr bool is_large(int64_t value) { return value > INT32_MAX; }

std::string zip64_extra(const std::vector<int64_t>& values) {
  std::string extra;
  if (values.empty()) return extra;
  put_integer(extra, 2, kZip64ExtraId);
  put_integer(extra, 2, 8 * values.size());
  for (const int64_t value : values) put_integer(extra, 8, value);
  return extra;
}

// The fields that a local header and a central entry share.
void put_description(std::string& record, const ZipEntry& entry, bool sizes_in_extra,
                     std::string_view extra) {
  put_integer(record, 2, kVersion);
  put_integer(record, 2, entry.flags);
  put_integer(record, 2, static_cast<uint16_t>(entry.method));
  put_integer(record, 2, 0);  // Midnight.
  put_integer(record, 2, kEarliestDate);
  put_integer(record, 4, entry.crc);
  put_integer(record, 4, sizes_in_extra ? kMax32 : entry.stored_size);
  put_integer(record, 4, sizes_in_extra ? kMax32 : entry.size);
  put_integer(record, 2, entry.name.size());
  put_integer(record, 2, extra.size());
}

std::string local_header(const ZipEntry& entry) {
  const std::string extra = zip64_extra({entry.size, entry.stored_size});
  std::string record(kZipLocalSignature);
  put_description(record, entry, /*sizes_in_extra=*/true, extra);
  return record + entry.name + extra;
}

std::string central_entry(const ZipEntry& entry) {
  const bool has_large_size = is_large(entry.size) || is_large(entry.stored_size);
  std::vector<int64_t> large;
  if (has_large_size) large = {entry.size, entry.stored_size};
  if (is_large(entry.offset)) large.push_back(entry.offset);
  const std::string extra = zip64_extra(large);

  std::string record(kZipCentralSignature);
  put_integer(record, 2, kMadeOnUnix | kVersion);
  put_description(record, entry, has_large_size, extra);
  put_integer(record, 6, 0);  // Comment length, disk and internal attributes.
  put_integer(record, 4, kAttributes);
  put_integer(record, 4, is_large(entry.offset) ? kMax32 : entry.offset);
  return record + entry.name + extra;
}

// For a directory of `size` bytes at `offset`.
std::string end_records(int64_t members, int64_t size, int64_t offset) {
  std::string records;
  if (members > kMax16 || is_large(size) || is_large(offset)) {
    records += kZip64EndSignature;
    put_integer(records, 8, kZip64EndSize - 12);  // The bytes after this field.
    put_integer(records, 2, kVersion);
    put_integer(records, 2, kVersion);
    put_integer(records, 8, 0);  // Disk numbers.
    for (const int64_t value : {members, members, size, offset}) put_integer(records, 8, value);

    records += kZip64LocatorSignature;
    put_integer(records, 4, 0);  // Disk number.
    put_integer(records, 8, offset + size);
    put_integer(records, 4, 1);  // Disks in all.
  }
  records += kZipEndSignature;
  put_integer(records, 4, 0);  // Disk numbers.
  put_integer(records, 2, std::min(members, kMax16));
  put_integer(records, 2, std::min(members, kMax16));
  put_integer(records, 4, std::min(size, kMax32));
  put_integer(records, 4, std::min(offset, kMax32));
  put_integer(records, 2, 0);  // Comment length.
  return records;
}

}  // namespace

int64_t ZipWriter::overhead(std::string_view name) {
  constexpr int64_t kExtras = 2 * 4 + 5 * 8;
  return kZipLocalSize + kZipCentralSize + kExtras + 2 * std::ssize(name);
}

void ZipWriter::add(const std::string& name, ZipMethod method, int64_t size,
                    const Producer& content) {
  ZipEntry entry = {.name = name, .method = method, .stored_size = size, .size = size};
  if (method == ZipMethod::kStored) {
    // The CRC precedes the content, which therefore takes two passes.
    content([&](Bytes bytes) { entry.crc = crc32(entry.crc, bytes); });
    start_member(entry);
    content([&](Bytes bytes) { write(bytes); });
    return;
  }
  const Unwritten whole = allocate_bytes(size);
  std::byte* next = whole.bytes.data();
  content([&](Bytes bytes) { next = std::copy_n(bytes.data(), bytes.size(), next); });
  const Unwritten room = allocate_bytes(Int(deflate_bound(size)));
  const Bytes compressed = deflate(whole.bytes, room.bytes);
  entry.crc = crc32(0, whole.bytes);
  entry.stored_size = std::ssize(compressed);
  start_member(entry);
  write(compressed);
}

void ZipWriter::finish() {
  directory_ += end_records(members_, std::ssize(directory_), offset_);
  write(as_bytes(directory_));
}

void ZipWriter::start_member(ZipEntry entry) {
  entry.flags = is_ascii(entry.name) ? 0 : kZipUtf8Flag;
  entry.offset = offset_;
  write(as_bytes(local_header(entry)));
  directory_ += central_entry(entry);
  ++members_;
}

void ZipWriter::write(Bytes bytes) {
  sink_(bytes);
  offset_ += std::ssize(bytes);
}

}  // namespace weft::detail::io
