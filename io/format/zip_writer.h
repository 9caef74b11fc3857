#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "weft/io/format/zip.h"
#include "weft/system/bytes.h"

namespace weft::detail::io {

// Writes the bytes that Python's zipfile writes for NumPy on Linux, without ever seeking.
class ZipWriter {
 public:
  // Must write the same bytes on each call.
  using Content = std::function<void(const Sink&)>;

  // `sink` must outlive the writer.
  explicit ZipWriter(const Sink& sink) : sink_(sink) {}

  // The most bytes that one member adds to its content, and that `finish` adds to the members.
  static int64_t overhead(std::string_view name);
  static constexpr int64_t kEndOverhead = kZip64EndSize + kZip64LocatorSize + kZipEndSize;

  // `name` is UTF-8, and `content` has `size` bytes.
  void add(const std::string& name, ZipMethod method, int64_t size, const Content& content);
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
