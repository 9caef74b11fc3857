#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/io/table/head.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// What each row must share with the first, even if `usecols` picks from them.
enum class Match { nothing, width, number_places };

// One way to split a text into cells.
struct Split {
  Head head;
  std::string guess = {};  // A phrase for the user, unless NumPy would do the same.
  Match match = Match::nothing;
};

// The first that reads is right, and the last has the error to report. A Fault if the text could be
// meant in two ways.
std::vector<Split> possible_splits(std::string_view text, const LoadtxtOptions& options);

}  // namespace weft::detail::io
