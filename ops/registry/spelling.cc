#include "weft/ops/registry/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "weft/array/types/message.h"

namespace weft::detail::registry {
namespace {

// The number of characters to insert or delete. Unlike Levenshtein's distance, this puts "smu"
// nearer to "sum" than to "sin".
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t edits = letter == b[j - 1] ? diagonal : std::min(row[j], row[j - 1]) + 1;
      diagonal = std::exchange(row[j], edits);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  if (candidates.empty()) return "";
  const auto distance = [&](std::string_view candidate) {
    const std::string_view unqualified = candidate.substr(candidate.rfind('.') + 1);
    return std::min(edit_distance(word, candidate), edit_distance(word, unqualified));
  };
  return message("; did you mean {}?", std::ranges::min(candidates, {}, distance));
}

}  // namespace weft::detail::registry
