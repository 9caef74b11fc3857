#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "weft/io/archive.h"

namespace weft::detail::io {

// What an Archive knows of its file, whatever the format.
class Directory {
 public:
  // Gives the member at a position of `keys`, on the host, or throws a Fault.
  using Read = std::function<Array(size_t position)>;

  // `name` is what an error calls the file. A key that is repeated is a Fault.
  static Archive open(std::string name, std::vector<std::string> keys, Read read);

  Directory(std::string name, std::vector<std::string> keys, Read read);
  Directory(const Directory&) = delete;

  const std::vector<std::string>& keys() const { return keys_; }
  bool contains(std::string_view key) const { return positions_.contains(key); }
  Array read(std::string_view key) const;

 private:
  const char* function_;  // The one that opened it.
  std::string name_;
  std::vector<std::string> keys_;
  std::unordered_map<std::string_view, size_t> positions_;
  Read read_;
};

}  // namespace weft::detail::io
