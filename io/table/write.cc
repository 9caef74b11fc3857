#include "weft/io/table/write.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/parallel.h"
#include "weft/array/types/message.h"
#include "weft/io/bytes/output.h"
#include "weft/io/table/row_format.h"

namespace weft::detail::io {
namespace {

// A computed table in host memory.
class Cells {
 public:
  explicit Cells(const Array& table)
      : array_(on_host(table)),
        data_(bytes_of(array_).data()),
        dtype_(table.dtype()),
        rows_(table.shape(0)),
        columns_(table.shape(1)) {}

  DType dtype() const { return dtype_; }
  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  Scalar at(int64_t row, int64_t column) const {
    return Scalar::load(dtype_, data_ + (row * columns_ + column) * dtype_.itemsize());
  }

 private:
  Array array_;
  const std::byte* data_;
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
};

// NumPy's default, unless its way through a float64 could change an integer.
std::string default_format(const Cells& cells) {
  for (int64_t row = 0; is_integer(cells.dtype()) && row < cells.rows(); ++row) {
    for (int64_t column = 0; column < cells.columns(); ++column) {
      if (std::abs(cells.at(row, column).as<double>()) >= 0x1p53) return "%d";
    }
  }
  return "%.18e";
}

void check_values(const Cells& cells, const RowFormat& format) {
  for (int64_t column = 0; is_float(cells.dtype()) && column < cells.columns(); ++column) {
    if (!format.truncates(column)) continue;
    for (int64_t row = 0; row < cells.rows(); ++row) {
      if (const auto value = cells.at(row, column).as<double>(); !std::isfinite(value)) {
        throw ValueError(
            message("fmt asks for an integer, but element ({}, {}) is {}", row, column, value));
      }
    }
  }
}

std::string as_comment(std::string_view comment, const SavetxtOptions& options) {
  if (comment.empty()) return "";
  std::string text = options.comments;
  for (const char c : comment) {
    text += c;
    if (c == '\n') text += options.comments;
  }
  return text + options.newline;
}

// Appends cells [begin, end) in C order, and ends each row that they complete. A row of no columns
// counts as one cell.
void append_cells(std::string& text, const Cells& cells, int64_t begin, int64_t end,
                  const RowFormat& format, std::string_view newline) {
  const int64_t width = std::max<int64_t>(cells.columns(), 1);
  for (int64_t row = begin / width, column = begin % width; begin < end; ++begin) {
    if (cells.columns() > 0) format.append_cell(text, column, cells.at(row, column));
    if (++column < width) continue;
    text.append(format.suffix()).append(newline);
    column = 0;
    ++row;
  }
}

// Threads each turn some blocks of cells into text, which then goes out in order.
void write_rows(const Sink& sink, const Cells& cells, const RowFormat& format,
                std::string_view newline) {
  constexpr int64_t kBlockCells = 2048;
  constexpr int64_t kBlocksPerThread = 16;
  const int threads = get_context().threads;
  const int64_t count = cells.rows() * std::max<int64_t>(cells.columns(), 1);
  std::vector<std::string> texts(kBlocksPerThread * threads);
  for (int64_t done = 0; done < count; done += std::ssize(texts) * kBlockCells) {
    const int64_t blocks =
        std::min<int64_t>(std::ssize(texts), ceil_divide(count - done, kBlockCells));
    run_in_parallel(blocks, [&](int64_t begin, int64_t end) {
      for (int64_t block = begin; block < end; ++block) {
        // Neighbours in `texts` share a cache line, so the string grows elsewhere.
        std::string text = std::move(texts[block]);
        text.clear();
        const int64_t first = done + block * kBlockCells;
        append_cells(text, cells, first, std::min(first + kBlockCells, count), format, newline);
        texts[block] = std::move(text);
      }
    });
    for (int64_t block = 0; block < blocks; ++block) sink(as_bytes(texts[block]));
  }
}

}  // namespace

void write_table(const Output& output, const Array& table, const SavetxtOptions& options) {
  const Cells cells(table);
  const auto& given = texts_of(options.fmt);
  const RowFormat format(given ? *given : std::vector{default_format(cells)}, options.delimiter,
                         cells.columns(), cells.dtype());
  check_values(cells, format);
  write_output(output, 0, [&](const Sink& sink) {
    sink(as_bytes(as_comment(options.header, options)));
    write_rows(sink, cells, format, options.newline);
    sink(as_bytes(as_comment(options.footer, options)));
  });
}

}  // namespace weft::detail::io
