#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/io/format/zip.h"
#include "weft/system/bytes.h"

namespace weft::detail::io {

// Writes the bytes that Python's zipfile writes for NumPy on Linux, without ever seeking.
class ZipWriter {
 public:
  // `sink` must outlive the writer.
  explicit ZipWriter(const Sink& sink) : sink_(sink) {}

  // The most bytes that one member adds to its content, and that `finish` adds to the members.
  static int64_t overhead(std::string_view name);
  static constexpr int64_t kEndOverhead = kZip64EndSize + kZip64LocatorSize + kZipEndSize;

  // `name` is UTF-8, and `content` writes the same `size` bytes on each call.
  void add(const std::string& name, ZipMethod method, int64_t size, const Producer& content);
  void finish();

 private:
  void start_member(ZipEntry entry);
  void write(Bytes bytes);

  const Sink& sink_;
  int64_t offset_ = 0;
  int64_t members_ = 0;
  std::string directory_;
};

}  // namespace weft::detail::io
