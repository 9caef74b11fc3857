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
      : layout_(layout), options_(options), dtype_(options.dtype.value_or(float64)) {
    Rows rows(layout.data, layout.dialect);
    const int64_t width = rows.next() ? std::ssize(cells_of(rows)) : 1;
    first_row_.assign(rows.cells().begin(), rows.cells().end());
    columns_ = options.usecols.is_none() ? width : options.usecols.values().size();
    // Only a space can move a number in a row as wide as the first.
    checks_every_row_ = layout.match == Match::number_places && !options.usecols.is_none() &&
                        contains(layout.data, " ");
    if (!checks_every_row_) plain_ = PlainRows::of(layout, options, width);
    if (options.filling_values.has_value()) {
      const ScopedContext host({.device = Device::cpu()});
      fillings_ = on_host(options.filling_values.array(dtype_));
      filling_bytes_ = bytes_of(fillings_);
    }
  }

  Array parse() const {
    const int64_t row_bytes = columns_ * dtype_.itemsize();
    check_first_row();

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

  // A wrong guess fails here, before anything large is counted or allocated.
  void check_first_row() const {
    Rows rows(layout_.data, layout_.dialect);
    if (!rows.next()) return;
    const Unwritten scratch = allocate_host({columns_}, dtype_);
    read_chunk({rows.start(), rows.position()}, scratch.bytes.data());
    if (fillings_.size() > 1 && fillings_.size() != columns_) {
      fail("filling_values has {} values, and the table has {} columns", fillings_.size(),
           columns_);
    }
  }

  std::vector<Chunk> split() const {
    constexpr int64_t kChunkBytes = 256 << 10;
    const std::string& quote = layout_.dialect.quote;
    // Between quotes, a line end need not end a row.
    if (!quote.empty() && layout_.data.find(quote) != std::string_view::npos) {
      return {{layout_.data}};
    }
    std::vector<Chunk> chunks;
    const char* const end = layout_.data.data() + layout_.data.size();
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
      const char* const end = text.data() + text.size();
      Rows rows(text, layout_.dialect);
      int64_t count = 0;
      for (; rows.position() != end; ++count) {
        T* const row = reinterpret_cast<T*>(output) + count * columns_;
        if (const char* next = plain_ ? plain_->read(rows, end, row) : nullptr) {
          rows.seek(next);
        } else if (rows.next()) {
          read_row(rows, row);
        } else {
          break;
        }
      }
      return count;
    });
  }

  template <class T>
  void read_row(const Rows& rows, T* row) const {
    const auto cells = cells_of(rows);
    if (rows.cells().size() != first_row_.size() || checks_every_row_) check_shape(rows);
    for (int64_t column = 0; column < columns_; ++column) {
      const int64_t index = options_.usecols.is_none() ? column : locate(rows, column);
      if (!parse_number(cells[index], layout_.decimal, row[column])) {
        std::memcpy(&row[column], filling(rows, index, column), sizeof(T));
      } else if constexpr (std::same_as<T, double>) {
        if (!options_.dtype && is_rounded_integer(cells[index], row[column])) {
          refuse(rows, index,
                 "is a whole number that float64 would round; set dtype to int64 or uint64, or to "
                 "float64 to round it");
        }
      }
    }
  }

  // With `usecols`, a row may differ from the first unless its numbers may have moved.
  void check_shape(const Rows& rows) const {
    if (options_.usecols.is_none()) refuse_width(rows);
    if (layout_.match == Match::width) refuse_shift(rows, "tabs could mark gaps or align columns");
    if (options_.delimiter || !layout_.dialect.delimiter.empty()) return;
    Words longer = rows.cells();
    Words shorter = first_row_;
    if (longer.size() < shorter.size()) std::swap(longer, shorter);
    for (size_t i = 0; i < longer.size(); ++i) {
      const bool has_value = i < shorter.size() && is_value(shorter[i]);
      if (is_value(longer[i]) == has_value) continue;
      // White space splits `New York` in two, which puts a word where the shorter row has a number.
      const auto is_behind = [&](int64_t column) { return std::cmp_greater(column, i); };
      if (layout_.match == Match::number_places ||
          (i > 0 && is_word(longer[i]) &&
           std::ranges::any_of(options_.usecols.values(), is_behind))) {
        refuse_shift(rows, message("{} may be part of the cell before it", quote(longer[i])));
      }
    }
  }

  Words cells_of(const Rows& rows) const {
    return rows.cells().first(rows.cells().size() - layout_.has_final_separator);
  }

  int64_t locate(const Rows& rows, int64_t column) const {
    const int64_t wanted = options_.usecols.values()[static_cast<int>(column)];
    const int64_t count = std::ssize(cells_of(rows));
    if (const auto index = locate_column(wanted, count)) return *index;
    fail("usecols has the index {}, but line {} ends at column {}", wanted,
         layout_.line_at(rows.start()), count);
  }

  // The element for a cell that is not a number, unless that is an error.
  const std::byte* filling(const Rows& rows, int64_t index, int64_t column) const {
    const std::string_view cell = rows.cells()[index];
    const bool is_missing = cell.empty() || is_missing_mark(cell);
    if (is_missing && !filling_bytes_.empty()) {
      return &filling_bytes_[column * dtype_.itemsize() % filling_bytes_.size()];
    }
    if (is_missing) {
      refuse(rows, index,
             "is a missing value; set filling_values, or leave the column out with usecols");
    }
    if (const auto problem = explain_number(cell, layout_.decimal, dtype_)) {
      refuse(rows, index, *problem);
    }
    refuse(rows, index,
           rows.start() == layout_.data.data()
               ? "is not a number, so the row is a header or damaged data; pass over a "
                 "header with skiprows, or leave a column of text out with usecols"
               : "is not a number; leave a column of text out with usecols, or a "
                 "footer with max_rows");
  }

  [[noreturn]] void refuse(const Rows& rows, int64_t index, std::string_view problem) const {
    fail("line {}, column {}: {} {}", layout_.line_at(rows.start()), index + 1,
         quote(rows.cells()[index]), problem);
  }

  [[noreturn]] void refuse_shift(const Rows& rows, std::string_view reason) const {
    fail("line {} and line {} differ in length, and {}; set delimiter",
         layout_.line_at(layout_.data.data()), layout_.line_at(rows.start()), reason);
  }

  [[noreturn]] void refuse_width(const Rows& rows) const {
    fail(
        "the number of columns changes from {} in line {} to {} in line {}; choose columns with "
        "usecols, or rows with skiprows and max_rows",
        columns_, layout_.line_at(layout_.data.data()), cells_of(rows).size(),
        layout_.line_at(rows.start()));
  }

  const TableLayout& layout_;
  const LoadtxtOptions& options_;
  DType dtype_;
  std::vector<std::string_view> first_row_;
  int64_t columns_;
  bool checks_every_row_;
  std::optional<PlainRows> plain_;
  Array fillings_;  // One for all columns, or one for each.
  std::span<const std::byte> filling_bytes_;
};

}  // namespace

Array parse_table(const TableLayout& layout, const LoadtxtOptions& options) {
  return Parser(layout, options).parse();
}

}  // namespace weft::detail::io
