#include "weft/io/table/cells.h"

#include <algorithm>
#include <functional>

#include "weft/array/types/message.h"
#include "weft/io/table/numbers.h"
#include "weft/io/table/rows.h"

namespace weft::detail::io {
namespace {

constexpr std::string_view kMissingMarks[] = {
    "NA",      "N/A",    "n/a",     "<NA>",    "NULL",      "null",          "None",     "NaT",
    "?",       "#N/A",   "#DIV/0!", "#VALUE!", "#REF!",     "#NAME?",        "#NUM!",    "#NULL!",
    "#SPILL!", "#CALC!", "#ERROR!", "#FIELD!", "#BLOCKED!", "#GETTING_DATA", "#UNKNOWN!"};
constexpr std::string_view kPlaceholders[] = {kAbsent, "",  "-",      "--",    ".",
                                              "..",    "*", "\u2013", "\u2014"};

constexpr std::string_view kUnicodeMinuses[] = {"\u2212", "\u2010", "\u2011", "\u2012",
                                                "\u2013", "\u2014", "\uff0d"};
constexpr std::string_view kCurrencies[] = {"$", "€", "£", "¥", "₹"};
constexpr std::string_view kLeadIns[] = {"+", "-", "(", ".", ",", " ", "\"", "'", "=", "<", ">"};
constexpr std::string_view kThousandsMarks[] = {",",      ".",      " ",      "'",     "_",
                                                "\u2019", "\u00a0", "\u2009", "\u202f"};
// Arabic, Persian, Devanagari, Bengali, Thai and full-width. Each is followed by its one to nine.
constexpr std::string_view kUnicodeZeros[] = {"\u0660", "\u06f0", "\u0966",
                                              "\u09e6", "\u0e50", "\uff10"};

bool starts_with_unicode_digit(std::string_view text) {
  return std::ranges::any_of(kUnicodeZeros, [&](std::string_view zero) {
    const size_t last = zero.size() - 1;
    return text.size() > last && text.starts_with(zero.substr(0, last)) &&
           static_cast<uint8_t>(text[last] - zero[last]) <= 9;
  });
}

// The cell without whatever people put before the first digit.
std::string_view from_first_digit(std::string_view cell) {
  while (const size_t length = prefix_length(cell, kLeadIns) + prefix_length(cell, kCurrencies) +
                               prefix_length(cell, kUnicodeMinuses)) {
    cell.remove_prefix(length);
  }
  return cell;
}

bool starts_like_number(std::string_view cell) {
  // Most cells start with a digit or a letter, and need no search for a sign.
  if (cell.empty() || is_digit(cell[0])) return !cell.empty();
  if (const int lower = cell[0] | 0x20; lower >= 'a' && lower <= 'z') return is_number(cell, '.');
  const std::string_view rest = from_first_digit(cell);
  if (rest.empty()) return false;
  return is_digit(rest.front()) || starts_with_unicode_digit(rest) || is_number(cell, '.');
}

// Whether the cell is a number once marks that precede three digits are taken out of it.
bool has_thousands_marks(std::string_view cell) {
  std::string plain;
  std::string_view mark;
  while (!cell.empty()) {
    const size_t length = prefix_length(cell, kThousandsMarks);
    const std::string_view group = cell.substr(length, 4);
    if (length > 0 && !contains(plain, ".") && (mark.empty() || cell.starts_with(mark)) &&
        std::ranges::find_if_not(group, is_digit) - group.begin() == 3) {
      mark = cell.substr(0, length);
      cell.remove_prefix(length);
    }
    plain += cell.front();
    cell.remove_prefix(1);
  }
  return !mark.empty() && (is_number(plain, '.') || is_number(plain, ','));
}

// The name of the spreadsheet's number format that shows in the cell, or null.
const char* format_in(std::string_view cell) {
  if (starts_with_unicode_digit(from_first_digit(cell))) return "Unicode digits";
  if (std::ranges::any_of(kCurrencies, std::bind_front(contains, cell))) return "a currency sign";
  if (prefix_length(cell, kUnicodeMinuses) > 0) return "a Unicode minus";
  if (cell.ends_with('%')) return "a percent sign";
  if (cell.starts_with('(') && cell.ends_with(')')) return "parentheses for a minus";
  if (cell.ends_with('-')) return "a trailing minus";
  return has_thousands_marks(cell) ? "thousands marks, which no choice of decimal reads" : nullptr;
}

}  // namespace

size_t prefix_length(std::string_view text, Words words) {
  for (const std::string_view word : words) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

bool is_overflow(std::string_view cell) {
  return cell.starts_with("####") && cell.find_first_not_of('#') == std::string_view::npos;
}

bool is_old_non_finite(std::string_view cell) {
  const size_t hash = cell.find('#');
  return hash >= 2 && hash != cell.npos && hash + 1 < cell.size() && cell[hash - 2] == '1' &&
         contains(".,", cell.substr(hash - 1, 1)) && contains("IQSJR$", cell.substr(hash + 1, 1));
}

bool is_missing_mark(std::string_view cell) { return std::ranges::count(kMissingMarks, cell) > 0; }

bool is_data(std::string_view cell) {
  return starts_like_number(cell) || is_missing_mark(cell) || is_overflow(cell);
}

bool is_value(std::string_view cell) {
  // Under the wrong delimiter a cell is a whole row, which takes long to search for formats.
  constexpr size_t kLongestFormatted = 100;
  if (!starts_like_number(cell)) return cell.empty() || is_missing_mark(cell) || is_overflow(cell);
  return is_number(cell, '.') || is_number(cell, ',') ||
         (cell.size() <= kLongestFormatted && format_in(cell) != nullptr);
}

bool is_label(std::string_view cell) {
  return std::ranges::count(kPlaceholders, cell) == 0 && !is_data(cell);
}

bool lines_up(Words a, Words b) {
  if (a.size() < b.size()) std::swap(a, b);
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].empty() || (i < b.size() && b[i].empty())) continue;
    if (is_value(a[i]) != (i < b.size() && is_value(b[i]))) return false;
  }
  return true;
}

std::string explain_cell(std::string_view cell, char decimal, std::optional<DType> dtype,
                         bool is_in_first_row) {
  if (cell.empty() || is_missing_mark(cell)) {
    return "is a missing value; set filling_values, or leave the column out with usecols";
  }
  if (is_overflow(cell)) return message("hides a number too wide to show; {}", kExportAdvice);
  if (is_old_non_finite(cell)) return "is an old spelling of inf or nan; write those";
  if (is_number(cell, decimal)) {
    if (!dtype) return "would be rounded; set dtype to int64 or uint64, or to float64 to allow it";
    if (as_integer_text(cell, decimal)) return message("is out of bounds for {}", *dtype);
    return message("is not an integer, which {} needs", *dtype);
  }
  if (const char other = decimal == '.' ? ',' : '.'; is_number(cell, other)) {
    return message(
        "has '{0}' for a decimal mark or between thousands; set decimal to \"{0}\" if no cell has "
        "'{1}', or {2}",
        other, decimal, kExportAdvice);
  }
  if (const char* format = starts_like_number(cell) ? format_in(cell) : nullptr) {
    return message("has {}; {}", format, kExportAdvice);
  }
  return message(
      "is not a number; leave a column of text out with usecols, or {}",
      is_in_first_row ? "a header or damaged row with skiprows" : "a footer with max_rows");
}

}  // namespace weft::detail::io
