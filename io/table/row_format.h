#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/types/dtype.h"
#include "weft/array/types/scalar.h"

namespace weft::detail::io {

// One conversion of Python's % operator, such as `%-8.3f`, with the text before it.
struct Conversion {
  std::string prefix;
  std::string flags;
  int width = 0;
  std::optional<int> precision;
  char type = 0;
};

// `savetxt`'s `fmt`, parsed and checked. No part of it ever reaches printf.
class RowFormat {
 public:
  // A ValueError unless `formats` has one conversion, or one for each column, that suits `dtype`.
  RowFormat(const std::vector<std::string>& formats, std::string_view delimiter, int64_t columns,
            DType dtype);

  // Whether the column is written as an integer, which NaN and infinity cannot be.
  bool truncates(int64_t column) const;

  // Appends a cell, and what precedes it in the row.
  void append_cell(std::string& text, int64_t column, const Scalar& value) const;

  // What follows the last cell.
  const std::string& suffix() const { return suffix_; }

 private:
  void parse(std::string_view format);
  const Conversion& conversion_of(int64_t column) const;

  DType dtype_;
  std::vector<Conversion> conversions_;  // The last one serves any further columns.
  std::string suffix_;
};

}  // namespace weft::detail::io
