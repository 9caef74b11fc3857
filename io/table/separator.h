#pragma once

#include <cstdint>
#include <string_view>

#include "weft/io/table/head.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// Enough data to tell the separator of nearly any table.
inline constexpr int64_t kSampleBytes = 4096;

struct Sniffed {
  Head head;
  std::string_view name = {};   // Such as "commas". Empty for white space.
  bool is_provisional = false;  // Whether a row of another width, below the sample, could undo it.
};

// Finds what separates the cells of `body`, which ends `text`, from about `sample_bytes` of its
// data: tabs, semicolons or commas, or else white space. A Fault if it could be either of two.
Sniffed sniff_separator(std::string_view text, std::string_view body, const LoadtxtOptions& options,
                        int64_t sample_bytes);

}  // namespace weft::detail::io
