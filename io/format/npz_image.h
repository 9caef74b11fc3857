#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/format/npy_data.h"
#include "weft/io/format/zip.h"

namespace weft::detail::io {

inline constexpr std::string_view kMemberSuffix = ".npy";

// The .npz file of some arrays. Making one checks the keys and computes the arrays.
class NpzImage {
 public:
  NpzImage(const Named& arrays, ZipMethod method);

  // A close upper bound for a stored archive, and 0 for a compressed one, where none is known.
  int64_t expected_size() const;
  void write(const Sink& sink) const;

 private:
  struct Member {
    std::string name;
    NpyImage image;
  };

  ZipMethod method_;
  std::vector<Member> members_;
};

}  // namespace weft::detail::io
