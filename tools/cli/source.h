#pragma once

#include <array>
#include <cstdio>
#include <istream>
#include <memory>
#include <string>

#include "weft/io/npy.h"

namespace weft::detail::cli {

// A file, a pipe or standard input, whose format is told by its first bytes. It can be read once.
class Source : private std::streambuf {
 public:
  enum class Format { kNpy, kNpz, kSafetensors, kOther };

  explicit Source(const std::string& path);

  // What an error calls it.
  const std::string& name() const { return name_; }
  Format format() const { return format_; }
  Input input();

 private:
  int_type underflow() override;

  std::string path_;
  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::array<char, 64 << 10> buffer_;
  std::istream stream_{this};
  Format format_ = Format::kOther;
};

}  // namespace weft::detail::cli
