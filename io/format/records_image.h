#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/system/bytes.h"

namespace weft::detail::io {

// The .npy file whose records hold a row of each of some named arrays. Making one checks and
// computes them, so that only the output can fail afterwards.
class RecordsImage {
 public:
  explicit RecordsImage(const Named& arrays);

  int64_t size() const { return checked_add(std::ssize(header_), count_ * record_size_); }
  // Needs a few megabytes, whatever the arrays' sizes and layouts.
  void write(const Sink& sink) const;

 private:
  std::vector<Array> fields_;
  int64_t count_ = 0;
  int64_t record_size_ = 0;
  std::string header_;
};

}  // namespace weft::detail::io
