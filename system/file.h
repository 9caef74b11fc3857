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
  // A new file for writing in `folder`, which vanishes unless `link` names it; or nothing if the
  // system cannot make one there.
  static std::optional<File> create_unnamed(const std::string& folder, mode_t mode);

  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File();

  // Nothing for a pipe or a device.
  std::optional<int64_t> size() const;

  // Fills `bytes`, from `offset` if there is one, and returns the count, which is less only at the
  // end of the file.
  int64_t read(MutableBytes bytes, std::optional<int64_t> offset = std::nullopt) const;

  // `size` bytes from `offset` on, in memory, where changes to them stay private.
  std::shared_ptr<std::byte> map(int64_t offset, int64_t size) const;

  void write(Bytes bytes) const;
  // Takes the mode, group, access list and user attributes of the file at `path`, which has
  // `status`, and its owner if this process may give files away. Fails rather than change who can
  // read it by changing its group.
  void copy_attributes(const std::string& path, const struct stat& status) const;
  // Names a file from `create_unnamed`, or returns false if the name is taken.
  bool link(const std::string& path) const;
  void sync() const;
  // Unlike the destructor, reports a write that failed late.
  void close();

 private:
  explicit File(int descriptor);

  int descriptor_;
};

}  // namespace weft::detail::io
