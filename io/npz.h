#pragma once

// NumPy's .npz archives, which hold arrays by name.

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/members.h"  // IWYU pragma: export

namespace weft {

// Writes an uncompressed archive, whose bytes depend only on the keys and on the arrays' dtypes,
// shapes and values. A key that is repeated, holds a NUL or is not UTF-8 is a ValueError.
void savez(const Output& file, const Members& members);
template <std::convertible_to<ArrayLike>... Values>
void savez(const Output& file, const Values&... arrays) {
  savez(file, Members{ArrayLike(arrays)...});
}

// The same with DEFLATE. The bytes may change with the version of the library that compresses.
void savez_compressed(const Output& file, const Members& members);
template <std::convertible_to<ArrayLike>... Values>
void savez_compressed(const Output& file, const Values&... arrays) {
  savez_compressed(file, Members{ArrayLike(arrays)...});
}

struct LoadNpzOptions {
  KeywordsOnly _ = KeywordsOnly();
  // A larger member is refused. The default is the size of physical memory.
  std::optional<Int> max_bytes = none;
};

// An open archive. It keeps showing the contents that it was opened on, also after a save replaces
// the file. Copies share it, and any number of threads may read it.
class Npz {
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
  friend Npz load_npz(const Input& file, const LoadNpzOptions& options);
  struct Contents;

  explicit Npz(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

class Npz::Iterator {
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
  Iterator operator++(int) { return {contents_, position_++}; }
  friend bool operator==(const Iterator& a, const Iterator& b) = default;

 private:
  friend class Npz;

  Iterator(std::shared_ptr<const Contents> contents, size_t position)
      : contents_(std::move(contents)), position_(position) {}

  std::shared_ptr<const Contents> contents_;
  size_t position_ = 0;
};

// Opens an archive. Of a regular file this reads only the directory. Any other input is copied
// whole, so it need not outlive the call.
Npz load_npz(const Input& file, const LoadNpzOptions& options = {});

}  // namespace weft
