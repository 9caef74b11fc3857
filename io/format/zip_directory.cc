#include "weft/io/format/zip_directory.h"

#include <algorithm>

#include "weft/io/format/signature.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

// What the end records say.
struct Directory {
  int64_t members;
  int64_t size;
  int64_t offset;
  int64_t limit;  // Where those records start.
};

// A value past 63 bits saturates, and so fails the check against the file's size.
int64_t field(std::string_view record, size_t offset, int width) {
  return Int(integer_at(record, offset, width));
}

// `tail` ends where the file does. A comment may hold the signature too, so a record that accounts
// for all of the tail is preferred to one that leaves bytes over.
size_t find_end_record(std::string_view tail) {
  std::optional<size_t> loose;
  for (int64_t start = std::ssize(tail) - kZipEndSize; start >= 0; --start) {
    if (!tail.substr(start).starts_with(kZipEndSignature)) continue;
    if (start + kZipEndSize + field(tail, start + 20, 2) == std::ssize(tail)) return start;
    if (!loose) loose = start;
  }
  if (!loose) fail("there is no zip directory: the file is cut short or corrupt");
  return *loose;
}

Directory locate_directory(const Storage& storage) {
  const int64_t tail_size = std::min(storage.size(), kZip64LocatorSize + kZipEndSize + kMax16);
  const int64_t tail_offset = storage.size() - tail_size;
  const std::string tail = RangeReader(storage, tail_offset, storage.size()).read_up_to(tail_size);
  const int64_t end = Int(find_end_record(tail));

  // The count of disks tells a locator from a name that merely ends like one.
  const int64_t locator = end - kZip64LocatorSize;
  if (locator < 0 || !std::string_view(tail).substr(locator).starts_with(kZip64LocatorSignature) ||
      field(tail, locator + 16, 4) > 1) {
    return {field(tail, end + 10, 2), field(tail, end + 12, 4), field(tail, end + 16, 4),
            tail_offset + end};
  }
  const int64_t offset = std::min(field(tail, locator + 8, 8), storage.size());
  const std::string record =
      RangeReader(storage, offset, storage.size()).read_exactly(kZip64EndSize, "ZIP64 end record");
  if (!record.starts_with(kZip64EndSignature)) fail("the ZIP64 end record is corrupt");
  return {field(record, 32, 8), field(record, 40, 8), field(record, 48, 8), offset};
}

// The payload of the ZIP64 extra, which is empty if there is none.
std::string_view find_zip64_extra(std::string_view extras) {
  while (extras.size() >= 4) {
    const std::string_view payload = extras.substr(4, field(extras, 2, 2));
    if (field(extras, 0, 2) == kZip64ExtraId) return payload;
    extras.remove_prefix(4 + payload.size());
  }
  return {};
}

ZipEntry read_entry(Reader& reader) {
  const std::string record = reader.read_exactly(kZipCentralSize, "zip directory");
  if (!record.starts_with(kZipCentralSignature)) fail("the zip directory is corrupt");
  const int64_t name_size = field(record, 28, 2);
  const int64_t extras_size = field(record, 30, 2);
  const std::string rest =
      reader.read_exactly(name_size + extras_size + field(record, 32, 2), "zip directory");
  ZipEntry entry = {
      .name = rest.substr(0, name_size),
      .flags = static_cast<uint16_t>(field(record, 8, 2)),
      .method = static_cast<ZipMethod>(field(record, 10, 2)),
      .crc = static_cast<uint32_t>(field(record, 16, 4)),
      .stored_size = field(record, 20, 4),
      .size = field(record, 24, 4),
      .offset = field(record, 42, 4),
  };
  std::string_view large = find_zip64_extra(std::string_view(rest).substr(name_size, extras_size));
  for (int64_t* value : {&entry.size, &entry.stored_size, &entry.offset}) {
    if (*value != kMax32 || large.size() < 8) continue;
    *value = field(large, 0, 8);
    large.remove_prefix(8);
  }
  return entry;
}

// Entries that share an offset leave each other no room.
void set_limits(std::vector<ZipEntry>& entries, int64_t directory_offset) {
  std::vector<int64_t> starts;
  starts.reserve(entries.size() + 1);
  for (const ZipEntry& entry : entries) starts.push_back(entry.offset);
  starts.push_back(INT64_MAX);
  std::ranges::sort(starts);
  for (ZipEntry& entry : entries) {
    entry.limit = std::min(std::ranges::lower_bound(starts, entry.offset)[1], directory_offset);
  }
}

}  // namespace

std::vector<ZipEntry> read_zip_directory(const Storage& storage) {
  const auto [members, size, offset, limit] = locate_directory(storage);
  if (offset > limit || size > limit - offset) {
    fail("the zip directory, {} bytes at offset {}, leaves the file", size, offset);
  }
  if (members > kMaxZipMembers) {
    fail("the archive declares {} members, and the limit is {}", members, kMaxZipMembers);
  }
  if (members > size / kZipCentralSize) {
    fail("the zip directory declares {} entries, which its {} bytes cannot hold", members, size);
  }

  RangeReader reader(storage, offset, offset + size);
  std::vector<ZipEntry> entries;
  while (reader.remaining() > 0 && std::ssize(entries) < members) {
    entries.push_back(read_entry(reader));
  }
  if (reader.remaining() > 0 || std::ssize(entries) < members) {
    fail("the zip directory declares {} entries, but holds {}", members,
         reader.remaining() > 0 ? "more" : std::to_string(entries.size()));
  }
  set_limits(entries, offset);
  return entries;
}

}  // namespace weft::detail::io
