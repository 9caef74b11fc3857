#include "weft/io/archive.h"

#include <algorithm>

#include "weft/array/base/op_scope.h"
#include "weft/array/host.h"
#include "weft/io/directory.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft {
namespace detail::io {
namespace {

std::string first_keys(const std::vector<std::string>& keys) {
  constexpr size_t kShown = 8;
  if (keys.empty()) return "none";
  std::string list = quote(keys[0]);
  for (size_t i = 1; i < std::min(keys.size(), kShown); ++i) list += ", " + quote(keys[i]);
  return keys.size() > kShown ? message("{} and {} more", list, keys.size() - kShown) : list;
}

}  // namespace

Archive Directory::open(std::string name, std::vector<std::string> keys, Read read) {
  return Archive(std::make_shared<Directory>(std::move(name), std::move(keys), std::move(read)));
}

Directory::Directory(std::string name, std::vector<std::string> keys, Read read)
    : function_(OpScope::current()),
      name_(std::move(name)),
      keys_(std::move(keys)),
      read_(std::move(read)) {
  for (const std::string& key : keys_) {
    if (!positions_.emplace(key, positions_.size()).second) {
      fail("the key {} is a duplicate", quote(key));
    }
  }
}

Array Directory::read(std::string_view key) const {
  const OpScope scope(function_);
  const auto found = positions_.find(key);
  if (found == positions_.end()) {
    throw IoError(message("{}: there is no key {}; the archive has {}", name_, quote(key),
                          first_keys(keys_)));
  }
  return blaming(message("{}, key {}", name_, quote(key)),
                 [&] { return on_current_device(read_(found->second)); });
}

}  // namespace detail::io

std::vector<std::string> Archive::keys() const { return directory_->keys(); }

size_t Archive::size() const { return directory_->keys().size(); }

bool Archive::contains(std::string_view key) const { return directory_->contains(key); }

Array Archive::operator[](std::string_view key) const { return directory_->read(key); }

Archive::Iterator Archive::begin() const { return {directory_, 0}; }

Archive::Iterator Archive::end() const { return {directory_, size()}; }

Archive::Iterator::value_type Archive::Iterator::operator*() const {
  const std::string& key = directory_->keys()[position_];
  return {key, directory_->read(key)};
}

}  // namespace weft
