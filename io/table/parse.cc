#include "weft/io/table/parse.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "weft/array/base/function_ref.h"
#include "weft/array/base/utf8.h"
#include "weft/array/parallel.h"
#include "weft/array/prim/strings.h"
#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

constexpr int kNone = -256;  // Neither a character nor a column.

// For each cell of a plain row, its column in the result. Empty if no row can be taken for plain.
std::vector<int64_t> find_targets(const TableLayout& layout) {
  const Dialect& dialect = layout.dialect;
  // A number could run into such a mark, as in `1-2` with "-" for a delimiter.
  const auto is_ambiguous = [&](const std::string& mark) {
    return mark.starts_with(layout.decimal) ||
           mark.find_first_of("0123456789+-(eEnNaAiIfFtTyY") == 0;
  };
  // Without a number to read, a blank line could pass for a row.
  if (dialect.delimiter.size() > 1 || layout.columns.empty() || is_ambiguous(dialect.delimiter) ||
      is_ambiguous(dialect.quote) || std::ranges::any_of(dialect.comments, is_ambiguous)) {
    return {};
  }
  std::vector<int64_t> targets(layout.first_row.size(), kNone);
  for (int64_t target = 0; const int64_t column : layout.columns) {
    const std::optional<int64_t> cell = locate_column(column, std::ssize(targets));
    if (!cell || targets[*cell] != kNone) return {};
    targets[*cell] = target++;
  }
  return targets;
}

bool is_utf8(std::string_view text) {
  while (!text.empty() && take_code_point(text)) {
  }
  return text.empty();
}

// Between quotes, two of them stand for one.
std::string without_doubled(std::string_view cell, char quote) {
  std::string text;
  for (size_t i = 0; i < cell.size(); i += cell[i] == quote ? 2 : 1) text += cell[i];
  return text;
}

struct Parser {
  // Returns the number of rows written.
  template <class T>
  int64_t read_lines(std::string_view text, T* output) const {
    Rows rows(text, layout.dialect);
    int64_t count = 0;
    while (rows.position() != end_of(text)) {
      T* const row = output + count * layout.columns.size();
      if (const char* next = targets.empty() ? nullptr : read_plain_row(rows, end_of(text), row)) {
        rows.seek(next);
        ++count;
      } else if (rows.next() && is_data_row(rows)) {
        read_row(rows, row);
        ++count;
      }
    }
    return count;
  }

  // Reads the common row without first splitting it: one as wide as the first, with a number in
  // each wanted column and no comment or stray quote. Returns the next line, or null for any other
  // row.
  template <class T>
  const char* read_plain_row(const Rows& rows, const char* end, T* row) const {
    const char* next = rows.position();
    // Copies, which the compiler knows that no write to `row` can change.
    const int delimiter = layout.dialect.delimiter.empty() ? kNone : layout.dialect.delimiter[0];
    const int quote = layout.dialect.quote.empty() ? kNone : layout.dialect.quote[0];
    const char decimal = layout.decimal;
    const auto take = [&](int mark) {
      if (next == end || *next != mark) return false;
      ++next;
      return true;
    };
    const auto take_spaces = [&] {
      const char* const first = next;
      while (next != end && (*next == ' ' || *next == '\t') && *next != delimiter) ++next;
      return next != first;
    };
    for (const int64_t *target = targets.data(), *last = &targets.back();; ++target) {
      take_spaces();
      const bool is_quoted = take(quote);
      const char* const first = next;
      if (*target != kNone) {
        next = scan_number(first, end, decimal, row[*target]);
        if (next == nullptr || is_rounded({first, next}, row[*target])) return nullptr;
      } else if (is_quoted) {
        while (next != end && *next != quote && !is_line_end(*next)) ++next;
      } else {
        next = delimiter == kNone ? rows.skip_ordinary(first) : rows.skip_cell(first);
        if (delimiter == kNone && next == first) return nullptr;
      }
      if (is_quoted && !take(quote)) return nullptr;
      if (target == last) break;
      if (!take(delimiter) && !(take_spaces() && (delimiter == kNone || take(delimiter))))
        return nullptr;
    }
    if (take('\n')) return next;
    take_spaces();
    return next == end || is_line_end(*next) ? next_line(next, end) : nullptr;
  }

  template <class T>
  void read_row(const Rows& rows, T* row) const {
    const Words cells = rows.cells();
    if (cells.size() != layout.first_row.size()) check_length(rows);
    for (size_t column = 0; column < layout.columns.size(); ++column) {
      const int64_t index = index_of(rows, column);
      const std::string_view cell = cells[index];
      if (parse_number(cell, layout.decimal, row[column])) {
        if (!is_rounded(cell, row[column])) continue;
      } else if (!fillings.empty() && (cell.empty() || is_missing_mark(cell))) {
        std::memcpy(&row[column], &fillings[column * sizeof(T) % fillings.size()], sizeof(T));
        continue;
      }
      refuse(rows, index);
    }
  }

  // The cell that a column of the result comes from.
  int64_t index_of(const Rows& rows, size_t column) const {
    const int64_t count = std::ssize(rows.cells());
    if (const std::optional<int64_t> index = locate_column(layout.columns[column], count))
      return *index;
    fail("usecols has the index {}, but line {} ends at column {}",
         options.usecols.values()[static_cast<int>(column)], line_of(rows), count);
  }

  // Row by row. There may be no `substitutes` for missing cells, one for all columns, or one for
  // each.
  std::vector<std::string> read_strings(std::span<const std::string> substitutes) const {
    std::vector<std::string> strings;
    for (Rows rows(layout.data, layout.dialect); rows.next();) {
      if (!is_data_row(rows)) continue;
      if (rows.cells().size() != layout.first_row.size()) check_length(rows);
      for (size_t column = 0; column < layout.columns.size(); ++column) {
        std::string text = text_of(rows, index_of(rows, column));
        if (!substitutes.empty() && (text.empty() || is_missing_mark(text))) {
          text = substitutes[column % substitutes.size()];
        }
        strings.push_back(std::move(text));
      }
    }
    return strings;
  }

  std::string text_of(const Rows& rows, int64_t index) const {
    const std::string_view cell = rows.cells()[index];
    if (options.dtype->kind() == 'U' && !is_utf8(cell)) {
      fail(
          "line {}, column {}: {} is not UTF-8; export UTF-8 CSV, or read bytes with the dtype "
          "\"S\"",
          line_of(rows), index + 1, quote(cell));
    }
    if (rows.is_quoted(index)) return without_doubled(cell, layout.dialect.quote[0]);
    // A number ends where a comment starts, but `C#` and `Flat #4` may go on.
    const std::string_view rest(end_of(cell), rows.position());
    const bool is_cut =
        layout.dialect.errors_are_cells && index + 1 == std::ssize(rows.cells()) &&
        (layout.dialect.delimiter.empty() ? rest.starts_with('#') : contains(rest, "#"));
    if (is_cut) {
      fail(
          "line {}, column {}: a # may be a part of the text or start a comment; set comments to "
          "none or \"#\"",
          line_of(rows), index + 1);
    }
    return std::string(cell);
  }

  bool is_data_row(const Rows& rows) const {
    return rows.is_filled() || rows.cells().size() == layout.first_row.size();
  }

  template <class T>
  bool is_rounded(std::string_view cell, T value) const {
    if constexpr (std::same_as<T, double>) return is_rounded_integer(cell, value) && !options.dtype;
    return false;
  }

  // With `usecols`, a row may be longer or shorter than the first, unless a guessed split may have
  // moved a number: one that is counted past a space in a cell, or past a run of tabs.
  void check_length(const Rows& rows) const {
    const std::string& delimiter = layout.dialect.delimiter;
    const Words first = layout.first_row;
    const auto is_unsure = [&](std::string_view cell) {
      if (delimiter.empty()) return !is_value(cell) || contains(first_line(layout.data), "\t");
      return delimiter == "\t" && (cell.empty() ? fillings.empty() : contains(cell, " "));
    };
    const auto may_have_moved = [&](int64_t column) {
      const auto passed = [&](Words row) {
        return !locate_column(column, std::ssize(row)) ? Words()
               : column < 0                            ? row.last(-column)
                                                       : row.first(column + 1);
      };
      // Rows that line up differ only by a note at the end.
      return (column < 0 || !lines_up(first, rows.cells())) &&
             (std::ranges::any_of(passed(first), is_unsure) ||
              std::ranges::any_of(passed(rows.cells()), is_unsure));
    };
    // Any cell passes for a string, so nothing else would show that one has moved.
    if (options.usecols.is_none() ||
        (!options.delimiter &&
         (reads_strings(options) || std::ranges::any_of(layout.columns, may_have_moved)))) {
      fail("the number of columns changes from {} in line {} to {} in line {}; {}", first.size(),
           line_at(layout.text, layout.data.data()), rows.cells().size(), line_of(rows),
           options.usecols.is_none()
               ? "choose columns with usecols, or rows with skiprows and max_rows"
               : message("a {} may have moved: set delimiter, or max_rows",
                         reads_strings(options) ? "cell" : "number"));
    }
  }

  [[noreturn]] void refuse(const Rows& rows, int64_t index) const {
    const std::string_view cell = rows.cells()[index];
    const std::string& delimiter = layout.dialect.delimiter;
    const bool has_rival = delimiter == "\t" || cell.find_first_of(" ,") != std::string_view::npos;
    fail("line {}, column {}: {} {}{}", line_of(rows), index + 1, quote(cell),
         explain_cell(cell, layout.decimal, options.dtype, rows.start() == layout.data.data()),
         has_rival && !options.delimiter && !delimiter.empty()
             ? message(" (cells were split at {}; delimiter changes that)", quote(delimiter))
             : "");
  }

  int64_t line_of(const Rows& rows) const { return line_at(layout.text, rows.start()); }

  const TableLayout& layout;
  const LoadtxtOptions& options;
  std::span<const std::byte> fillings;  // One element for all columns, or one for each.
  std::vector<int64_t> targets = find_targets(layout);
};

// Whole lines, which one thread turns into consecutive rows of the result.
struct Chunk {
  std::string_view text;
  int64_t first_row = 0;
  int64_t rows = 0;  // At most, until the chunk is read.
};

std::vector<Chunk> split(const TableLayout& layout) {
  const int64_t chunk_bytes = (256 << 10) + std::ssize(layout.columns);
  const std::string& quote = layout.dialect.quote;
  // Between quotes, a line end need not end a row.
  if (!quote.empty() && contains(layout.data, quote)) return {{layout.data}};
  std::vector<Chunk> chunks;
  const char* const end = end_of(layout.data);
  for (const char* begin = layout.data.data(); begin != end; begin = end_of(chunks.back().text)) {
    chunks.push_back(
        {{begin, next_line(begin + std::min<int64_t>(chunk_bytes, end - begin), end)}});
  }
  return chunks;
}

}  // namespace

Array parse_table(const TableLayout& layout, const LoadtxtOptions& options) {
  const ScopedContext host({.device = Device::cpu()});
  const DType dtype = options.dtype.value_or(float64);
  const int64_t columns = std::ssize(layout.columns);
  const Array fillings = options.filling_values.has_value()
                             ? on_host(options.filling_values.array(
                                   reads_strings(options) ? none : std::optional(dtype)))
                             : allocate_host({0}, dtype).array;
  if (fillings.size() > 1 && fillings.size() != columns && !layout.data.empty()) {
    fail("filling_values has {} values, and the table has {} columns", fillings.size(), columns);
  }
  const Parser parser = {layout, options, bytes_of(fillings)};
  if (reads_strings(options)) {
    const std::vector<std::string> cells = parser.read_strings(to_strings(fillings));
    return prim::pack_strings(cells, dtype)
        .reshape({std::ssize(cells) / std::max<int64_t>(columns, 1), columns});
  }

  std::vector<Chunk> chunks = split(layout);
  const auto for_each_chunk = [&](FunctionRef<void(Chunk&)> work) {
    run_in_parallel(std::ssize(chunks), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) work(chunks[i]);
    });
  };
  // A cell takes at least a byte, so many blank lines under a wide row reserve nothing.
  const int64_t shortest_row = options.usecols.is_none() ? columns : 1;
  for_each_chunk([&](Chunk& chunk) {
    chunk.rows =
        std::min<int64_t>(count_lines(chunk.text), std::ssize(chunk.text) / shortest_row + 1);
  });
  int64_t room = 0;
  for (Chunk& chunk : chunks) chunk.first_row = std::exchange(room, room + chunk.rows);
  const Unwritten result = allocate_host({room, columns}, dtype);
  const auto row = [&](int64_t index) {
    return result.bytes.data() + index * columns * dtype.itemsize();
  };
  for_each_chunk([&](Chunk& chunk) {
    chunk.rows = with_element_type(dtype, [&]<class T>() {
      return parser.read_lines(chunk.text, reinterpret_cast<T*>(row(chunk.first_row)));
    });
  });

  // Blank lines and comments have left gaps.
  int64_t rows = 0;
  for (const Chunk& chunk : chunks) {
    if (rows < chunk.first_row)
      std::copy(row(chunk.first_row), row(chunk.first_row + chunk.rows), row(rows));
    rows += chunk.rows;
  }
  return rows == room ? result.array : result.array(slice(0, rows));
}

}  // namespace weft::detail::io
