#include "weft/io/format/npz_image.h"

#include <algorithm>

#include "weft/array/core/message.h"
#include "weft/io/format/zip_writer.h"

namespace weft::detail::io {
namespace {

void check_key(const std::string& key) {
  constexpr size_t kMaxKeySize = kMax16 - kMemberSuffix.size();
  if (key.size() > kMaxKeySize) {
    throw ValueError(message("the key {} has {} bytes, and the limit is {}", quote(key), key.size(),
                             kMaxKeySize));
  }
  if (key.find('\0') != std::string::npos) {
    throw ValueError(message("the key {} holds a NUL", quote(key)));
  }
  if (!is_utf8(key)) throw ValueError(message("the key {} is not UTF-8", quote(key)));
}

std::vector<const NamedArray*> sorted_by_key(const std::vector<NamedArray>& entries) {
  if (std::ssize(entries) > kMaxZipMembers) {
    throw ValueError(message("got {} arrays, and the limit is {}", entries.size(), kMaxZipMembers));
  }
  std::vector<const NamedArray*> sorted;
  for (const NamedArray& entry : entries) {
    check_key(entry.key);
    sorted.push_back(&entry);
  }
  std::ranges::sort(sorted, {}, &NamedArray::key);
  const auto repeated = std::ranges::adjacent_find(sorted, {}, &NamedArray::key);
  if (repeated != sorted.end()) {
    throw ValueError(message("the key {} is repeated", quote((*repeated)->key)));
  }
  return sorted;
}

}  // namespace

NpzImage::NpzImage(const Named& arrays, ZipMethod method) : method_(method) {
  for (const NamedArray* entry : sorted_by_key(arrays.entries())) {
    members_.push_back({entry->key + std::string(kMemberSuffix),
                        NpyImage(entry->value.array(), quote(entry->key))});
  }
}

int64_t NpzImage::expected_size() const {
  if (method_ != ZipMethod::kStored) return 0;
  int64_t size = ZipWriter::kEndOverhead;
  for (const auto& [name, image] : members_) {
    size = checked_add(checked_add(size, ZipWriter::overhead(name)), image.size());
  }
  return size;
}

void NpzImage::write(const Sink& sink) const {
  ZipWriter writer(sink);
  for (const Member& member : members_) {
    writer.add(member.name, method_, member.image.size(),
               [&](const Sink& content) { member.image.write(content); });
  }
  writer.finish();
}

}  // namespace weft::detail::io
