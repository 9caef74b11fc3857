#include "weft/io/format/npz_image.h"

#include "weft/array/types/message.h"
#include "weft/io/format/keys.h"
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
}

}  // namespace

NpzImage::NpzImage(const Named& arrays, ZipMethod method) : method_(method) {
  if (const int64_t count = std::ssize(arrays.entries()); count > kMaxZipMembers) {
    throw ValueError(message("got {} arrays, and the limit is {}", count, kMaxZipMembers));
  }
  for (const NamedArray* entry : sorted_by_key(arrays)) {
    check_key(entry->key);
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
