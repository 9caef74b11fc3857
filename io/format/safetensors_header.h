#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/bytes/reader.h"

// A safetensors file has the length of its header in eight bytes, that header in JSON, and then the
// elements of each array in C order, with nothing between them. All is little-endian.
namespace weft::detail::io {

struct Tensor {
  int64_t bytes() const { return end - begin; }

  std::string key;
  std::string code;            // Such as "F32".
  std::optional<DType> dtype;  // Unless weft lacks it.
  Shape shape;
  int64_t begin;  // Counted from the end of the header.
  int64_t end;
};

struct SafetensorsHeader {
  int64_t data_size() const { return tensors.empty() ? 0 : tensors.back().end; }
  void append(const std::string& key, DType dtype, const Shape& shape);

  std::vector<Tensor> tensors = {};  // In the order of their data.
  std::map<std::string, std::string> metadata = {};
};

// All that comes before the data.
std::string format_safetensors_header(const SafetensorsHeader& header);

// Also checks the entries against each other, and against what remains of `reader`.
SafetensorsHeader read_safetensors_header(RangeReader& reader);

}  // namespace weft::detail::io
