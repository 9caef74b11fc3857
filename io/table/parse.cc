#include "weft/io/table/parse.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/io/table/plain_rows.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Whole lines, which one thread turns into consecutive rows of the result.
struct Chunk {
  std::string_view text;
  int64_t first_row = 0;
  int64_t rows = 0;  // At most, until the chunk is read.
};

class Parser {
 public:
  Parser(const TableLayout& layout, const LoadtxtOptions& options)
      : layout_(layout),
        options_(options),
        dtype_(options.dtype.value_or(float64)),
        columns_(std::ssize(layout.columns)),
        plain_(layout, options.dtype.has_value()),
        spaced_(layout.dialect) {
    spaced_.delimiter = "";
    if (options.filling_values.has_value()) {
      const ScopedContext host({.device = Device::cpu()});
      fillings_ = on_host(options.filling_values.array(dtype_));
      filling_bytes_ = bytes_of(fillings_);
    }
    if (fillings_.size() > 1 && fillings_.size() != columns_ && !layout.data.empty()) {
      fail("filling_values has {} values, and the table has {} columns", fillings_.size(),
           columns_);
    }
  }

  Array parse() const {
    const int64_t row_bytes = columns_ * dtype_.itemsize();
    std::vector<Chunk> chunks = split();
    for_each(chunks, [&](Chunk& chunk) { chunk.rows = most_rows(chunk.text); });
    int64_t room = 0;
    for (Chunk& chunk : chunks) chunk.first_row = std::exchange(room, room + chunk.rows);
    const Unwritten result = allocate_host({room, columns_}, dtype_);
    const auto row = [&](int64_t index) { return result.bytes.data() + index * row_bytes; };
    for_each(chunks,
             [&](Chunk& chunk) { chunk.rows = read_chunk(chunk.text, row(chunk.first_row)); });

    // Blank lines and comments have left gaps.
    int64_t rows = 0;
    for (const Chunk& chunk : chunks) {
      if (rows < chunk.first_row) {
        std::copy_n(row(chunk.first_row), chunk.rows * row_bytes, row(rows));
      }
      rows += chunk.rows;
    }
    return rows == room ? result.array : result.array(slice(0, rows));
  }

 private:
  static void for_each(std::vector<Chunk>& chunks, cpu::FunctionRef<void(Chunk&)> work) {
    cpu::parallel_for(get_context().threads, std::ssize(chunks),
                      [&](int64_t begin, int64_t end, int) {
                        for (int64_t i = begin; i < end; ++i) work(chunks[i]);
                      });
  }

  std::vector<Chunk> split() const {
    constexpr int64_t kChunkBytes = 256 << 10;
    const std::string& quote = layout_.dialect.quote;
    // Between quotes, a line end need not end a row.
    if (!quote.empty() && contains(layout_.data, quote)) return {{layout_.data}};
    std::vector<Chunk> chunks;
    const char* const end = end_of(layout_.data);
    for (const char* begin = layout_.data.data(); begin != end;) {
      const char* cut =
          next_line(begin + std::min<int64_t>(kChunkBytes + columns_, end - begin), end);
      chunks.push_back({{std::exchange(begin, cut), cut}});
    }
    return chunks;
  }

  // A cell takes at least a byte, so many blank lines under a wide row reserve nothing.
  int64_t most_rows(std::string_view text) const {
    return std::min<int64_t>(count_lines(text),
                             std::ssize(text) / (options_.usecols.is_none() ? columns_ : 1) + 1);
  }

  // Returns the number of rows written.
  int64_t read_chunk(std::string_view text, std::byte* output) const {
    return with_element_type(dtype_, [&]<class T>() {
      Rows rows(text, layout_.dialect);
      int64_t count = 0;
      while (rows.position() != end_of(text)) {
        T* const row = reinterpret_cast<T*>(output) + count * columns_;
        if (const char* next = plain_.read(rows, end_of(text), row)) {
          rows.seek(next);
        } else if (!rows.next()) {
          break;
        } else if (!is_spaced(rows)) {
          read_row(rows, row);
        } else if (Rows spaced({rows.start(), rows.position()}, spaced_); spaced.next()) {
          read_row(lines_up(spaced.cells(), layout_.first_row) ? spaced : rows, row);
        } else {
          continue;
        }
        ++count;
      }
      return count;
    });
  }

  // Whether tabs do not split the row as they do the first, and white space might.
  bool is_spaced(const Rows& rows) const {
    return layout_.may_be_spaced && rows.cells().size() != layout_.first_row.size() &&
           (options_.usecols.is_none() || !lines_up(rows.cells(), layout_.first_row));
  }

  template <class T>
  void read_row(const Rows& rows, T* row) const {
    const Words cells = rows.cells();
    if (cells.size() != layout_.first_row.size()) check_length(rows);
    for (int64_t column = 0; column < columns_; ++column) {
      const std::optional<int64_t> index =
          locate_column(layout_.columns[column], std::ssize(cells));
      if (!index) {
        fail("usecols has the index {}, but line {} ends at column {}",
             options_.usecols.values()[static_cast<int>(column)], line_of(rows), cells.size());
      }
      if (!parse_number(cells[*index], layout_.decimal, row[column])) {
        std::memcpy(&row[column], filling(rows, *index, column), sizeof(T));
      } else if constexpr (std::same_as<T, double>) {
        if (!options_.dtype && is_rounded_integer(cells[*index], row[column])) {
          refuse(rows, *index,
                 "is a whole number that float64 would round; set dtype to int64 or uint64, or to "
                 "float64 to round it");
        }
      }
    }
  }

  // With `usecols`, a row may be longer or shorter than the first, unless a number may have moved.
  void check_length(const Rows& rows) const {
    const Words first = layout_.first_row;
    if (options_.usecols.is_none()) {
      fail(
          "the number of columns changes from {} in line {} to {} in line {}; choose columns with "
          "usecols, or rows with skiprows and max_rows",
          first.size(), line_at(layout_.text, layout_.data.data()), rows.cells().size(),
          line_of(rows));
    }
    const std::string& delimiter = layout_.dialect.delimiter;
    const bool tabs_may_align = delimiter == "\t" && filling_bytes_.empty();
    if (options_.delimiter || columns_ == 0 || !(delimiter.empty() || tabs_may_align)) return;
    // A number may have moved if it is counted past a run of tabs, or past text between spaces.
    const auto may_have_moved = [&](Words row, int64_t column) {
      if (!locate_column(column, std::ssize(row))) return false;
      const Words passed = column < 0 ? row.last(-column) : row.first(column + 1);
      if (tabs_may_align) return std::ranges::count(passed, "") > 0;
      return !std::ranges::all_of(passed, is_value) ||
             contains({passed.front().data(), end_of(passed.back())}, "\t\t");
    };
    const auto is_in_doubt = [&](int64_t column) {
      return may_have_moved(first, column) || may_have_moved(rows.cells(), column);
    };
    // Rows that line up differ only by a note at the end.
    const auto [lowest, highest] = std::ranges::minmax(layout_.columns);
    if ((lowest < 0 && is_in_doubt(lowest)) ||
        (highest >= 0 && is_in_doubt(highest) && !lines_up(first, rows.cells()))) {
      fail(
          "line {} and line {} differ in length, so a space in a cell or a run of tabs may have "
          "moved a number; set delimiter",
          line_at(layout_.text, layout_.data.data()), line_of(rows));
    }
  }

  // The element for a cell that is not a number, unless that is an error.
  const std::byte* filling(const Rows& rows, int64_t index, int64_t column) const {
    const std::string_view cell = rows.cells()[index];
    if (cell.empty() || is_missing_mark(cell)) {
      if (filling_bytes_.empty()) {
        refuse(rows, index,
               "is a missing value; set filling_values, or leave the column out with usecols");
      }
      return &filling_bytes_[column * dtype_.itemsize() % filling_bytes_.size()];
    }
    const char* const otherwise =
        rows.start() == layout_.data.data()
            ? "is not a number, so the row is a header or damaged data; pass over a header with "
              "skiprows, or leave a column of text out with usecols"
            : "is not a number; leave a column of text out with usecols, or a footer with max_rows";
    refuse(rows, index, explain_number(cell, layout_.decimal, dtype_).value_or(otherwise));
  }

  int64_t line_of(const Rows& rows) const { return line_at(layout_.text, rows.start()); }

  [[noreturn]] void refuse(const Rows& rows, int64_t index, std::string_view problem) const {
    const std::string_view cell = rows.cells()[index];
    const std::string& delimiter = layout_.dialect.delimiter;
    const bool has_rival = delimiter == "\t" || cell.find_first_of(" ,") != std::string_view::npos;
    fail("line {}, column {}: {} {}{}", line_of(rows), index + 1, quote(cell), problem,
         has_rival && !options_.delimiter && !delimiter.empty()
             ? message(" (cells were split at {}; delimiter changes that)", quote(delimiter))
             : "");
  }

  const TableLayout& layout_;
  const LoadtxtOptions& options_;
  DType dtype_;
  int64_t columns_;
  PlainRows plain_;
  Dialect spaced_;
  Array fillings_;  // One for all columns, or one for each.
  std::span<const std::byte> filling_bytes_;
};

}  // namespace

Array parse_table(const TableLayout& layout, const LoadtxtOptions& options) {
  return Parser(layout, options).parse();
}

}  // namespace weft::detail::io
