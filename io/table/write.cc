#include "weft/io/table/write.h"

#include <cmath>

#include "weft/array/core/message.h"
#include "weft/array/cpu/runtime/float_mode.h"
#include "weft/io/bytes/output.h"
#include "weft/io/table/row_format.h"

namespace weft::detail::io {
namespace {

// A computed table in host memory.
class Cells {
 public:
  explicit Cells(const Array& table)
      : array_(contiguous(table)),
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

void append_comment(std::string& text, std::string_view comment, const SavetxtOptions& options) {
  if (comment.empty()) return;
  text += options.comments;
  for (const char c : comment) {
    text += c;
    if (c == '\n') text += options.comments;
  }
  text += options.newline;
}

}  // namespace

void write_table(const Output& output, const Array& table, const SavetxtOptions& options) {
  constexpr size_t kBlockBytes = 256 << 10;
  const Cells cells(table);
  const RowFormat format(
      options.fmt.values() ? *options.fmt.values() : std::vector{default_format(cells)},
      options.delimiter, cells.columns(), cells.dtype());
  check_values(cells, format);
  write_output(output, 0, [&](const Sink& sink) {
    const cpu::StandardFloatMode keeps_subnormals;
    std::string text;
    append_comment(text, options.header, options);
    for (int64_t row = 0; row < cells.rows(); ++row) {
      for (int64_t column = 0; column < cells.columns(); ++column) {
        format.append_cell(text, column, cells.at(row, column));
        if (text.size() < kBlockBytes) continue;
        sink(as_bytes(text));
        text.clear();
      }
      text += format.suffix();
      text += options.newline;
    }
    append_comment(text, options.footer, options);
    sink(as_bytes(text));
  });
}

std::string quote_csv_cell(std::string_view text) {
  // Spreadsheets look past white space for the start of a formula.
  const size_t sign = text.find_first_of("=+-@");
  const bool is_formula =
      sign != std::string_view::npos && sign == text.find_first_not_of(" \t\r\n");
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace weft::detail::io
