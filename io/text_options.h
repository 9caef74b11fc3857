#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

namespace weft {

class TextList;

namespace detail {

// Nothing for the default.
inline const std::optional<std::vector<std::string>>& texts_of(const TextList& list);

}  // namespace detail

// One string, a list of them, or `none` for an empty list. `{}` stands for the option's default.
class TextList {
 public:
  TextList() = default;
  TextList(std::nullopt_t) : values_(std::in_place) {}
  template <std::convertible_to<std::string_view> Text>
  TextList(const Text& text) : values_(std::vector{std::string(text)}) {}
  TextList(std::initializer_list<std::string> list) : values_(list) {}
  TextList(const std::vector<std::string>& list) : values_(list) {}

 private:
  friend const std::optional<std::vector<std::string>>& detail::texts_of(const TextList& list);

  std::optional<std::vector<std::string>> values_;
};

// An option that is given acts as NumPy's, and turns off the guess that would take its place.
struct LoadtxtOptions {
  KeywordsOnly _ = KeywordsOnly();
  // By default float64, and a 64-bit integer that it would round is an error. "U" reads text.
  std::optional<DType> dtype = none;
  // What starts a comment. By default "#", except in cells such as #N/A, #### and 1.#INF.
  TextList comments = {};
  // One character, or "" for runs of white space. Guessed by default.
  std::optional<std::string> delimiter = none;
  // Lines to pass over, comments and blank ones included. By default, titles, a header and units.
  std::optional<Int> skiprows = none;
  // Columns to read, counted from 0, or if negative from the end of each row.
  Axes usecols = none;
  // Transposes the result.
  bool unpack = false;
  // 0, 1 or 2. Below 2, axes of length one are dropped, down to this many.
  Int ndmin = 0;
  // Rows of data to read.
  std::optional<Int> max_rows = none;
  // One ASCII character, or "" for no quoting.
  std::string quotechar = "\"";
  // "." or ",". Guessed by default.
  std::optional<std::string> decimal = none;
  // Stands for empty cells and marks such as NA: a number, or one for each column that is read.
  OptionalArray filling_values = none;
  // Longer text is refused, compressed or not. The default is the size of physical memory.
  std::optional<Int> max_bytes = none;
};

struct SavetxtOptions {
  KeywordsOnly _ = KeywordsOnly();
  // A conversion of Python's % operator, one for each column, or a whole row, which then holds its
  // own delimiters. By default "%.18e", or "%d" for integers that a float64 might round.
  TextList fmt = {};
  std::string delimiter = " ";
  std::string newline = "\n";
  std::string header = {};
  std::string footer = {};
  // Starts each line of the header and the footer.
  std::string comments = "# ";
};

namespace detail {

inline const std::optional<std::vector<std::string>>& texts_of(const TextList& list) {
  return list.values_;
}

}  // namespace detail
}  // namespace weft
