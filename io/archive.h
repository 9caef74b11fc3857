#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/array.h"

namespace weft {
namespace detail::io {

class Directory;

}  // namespace detail::io

// An open file of arrays by name. It keeps showing the contents that it was opened on, also after a
// save replaces the file. Copies share it, and any number of threads may read it.
class Archive {
 public:
  class Iterator;

  // In the order of the file.
  std::vector<std::string> keys() const;
  size_t size() const;
  bool contains(std::string_view key) const;

  // Reads a member, anew on each call. One that is missing or cannot be loaded is an IoError, and
  // does not affect the others.
  Array operator[](std::string_view key) const;

  // Visits (key, array) pairs, reading each member as it is reached.
  Iterator begin() const;
  Iterator end() const;

 private:
  friend class detail::io::Directory;

  explicit Archive(std::shared_ptr<const detail::io::Directory> directory)
      : directory_(std::move(directory)) {}

  std::shared_ptr<const detail::io::Directory> directory_;
};

class Archive::Iterator {
 public:
  using value_type = std::pair<std::string, Array>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;
  using reference = value_type;
  using pointer = void;

  Iterator() = default;

  value_type operator*() const;
  Iterator& operator++() {
    ++position_;
    return *this;
  }
  Iterator operator++(int) { return {directory_, position_++}; }
  friend bool operator==(const Iterator& a, const Iterator& b) = default;

 private:
  friend class Archive;

  Iterator(std::shared_ptr<const detail::io::Directory> directory, size_t position)
      : directory_(std::move(directory)), position_(position) {}

  std::shared_ptr<const detail::io::Directory> directory_;
  size_t position_ = 0;
};

}  // namespace weft
