#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "weft/system/bytes.h"

namespace weft::detail::io {

// Throws a Fault that reads "cannot <action>: <what errno means>".
[[noreturn]] void fail_to(std::string_view action);

// `path` for a system call. One with a NUL, which would name another file, is a ValueError.
const char* system_path(const std::string& path);

// An open file descriptor. Whatever fails is a Fault.
class File {
 public:
  // With the flags of open(2).
  File(const std::string& path, int flags);
  // A new file for writing, or nothing if the name is taken.
  static std::optional<File> create(const std::string& path, mode_t mode);

  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File();

  // Nothing for a pipe or a device.
  std::optional<int64_t> size() const;

  // Fills `bytes`, from `offset` if there is one, and returns the count, which is less only at the
  // end of the file.
  int64_t read(MutableBytes bytes, std::optional<int64_t> offset = std::nullopt) const;

  // The first `size` bytes in memory, where changes to them stay private.
  std::shared_ptr<std::byte> map(int64_t size) const;

  void write(Bytes bytes) const;
  // Takes the mode of another file, and its owner if this process may give files away.
  void copy_permissions(const struct stat& other) const;
  void sync() const;
  // Unlike the destructor, reports a write that failed late.
  void close();

 private:
  explicit File(int descriptor);

  int descriptor_;
};

}  // namespace weft::detail::io
