#include "weft/io/table/columns.h"

#include <algorithm>
#include <vector>

#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"
#include "weft/array/types/type_table.h"
#include "weft/io/bytes/output.h"

namespace weft::detail::io {
namespace {

// Sixteen times as many as a spreadsheet has. A file without rows can declare billions.
constexpr size_t kMaxColumns = 1 << 18;

// The cells of `values` in C order. Numbers are written as a table of numbers has them.
std::vector<std::string> cells_of(const Array& values, const QuoteCell& quote_cell) {
  const DType dtype = values.dtype();
  if (is_float(dtype)) return to_strings(values.astype(float64));
  if (dtype == bool_) return to_strings(values.astype(uint8));
  std::vector<std::string> cells = to_strings(values);
  const bool is_text = dtype.kind() == 'S' || dtype.kind() == 'U' || dtype.kind() == 'V';
  const bool is_time = dtype.kind() == 'M' || dtype.kind() == 'm';
  for (std::string& cell : cells) {
    // A spreadsheet would take `-5 days` for a formula.
    if (is_text || (is_time && cell.starts_with('-'))) cell = quote_cell(cell);
  }
  return cells;
}

// Matrices with the same number of rows, side by side.
void write_rows(const Sink& sink, const std::vector<Array>& blocks, const QuoteCell& quote_cell) {
  constexpr int64_t kCellsAtOnce = 1 << 16;
  int64_t width = 0;
  for (const Array& block : blocks) width += block.shape(1);
  if (width == 0) return;
  const int64_t rows = blocks[0].shape(0);
  const int64_t step = ceil_divide(kCellsAtOnce, width);
  for (int64_t start = 0; start < rows; start += step) {
    std::vector<std::string> lines(std::min(step, rows - start));
    for (const Array& block : blocks) {
      const Array part = prim::slice_axis(block, 0, start, start + std::ssize(lines));
      const std::vector<std::string> cells = cells_of(part, quote_cell);
      const size_t per_line = block.shape(1);
      for (size_t i = 0; i < cells.size(); ++i) (lines[i / per_line] += cells[i]) += ',';
    }
    std::string text;
    for (const std::string& line : lines) (text += line).back() = '\n';
    sink(as_bytes(text));
  }
}

// Whether an element is more than padding and empty fields.
bool has_values(const Description& type) {
  return !type.is_record || std::ranges::any_of(type.fields, [](const Field& field) {
    return field.bytes() > 0 && has_values(field.type);
  });
}

struct Columns {
  // The first axis of `values` runs down the rows.
  void add(const std::string& name, const Array& values) {
    const Description& type = describe(values.dtype());
    if (!has_values(type)) return;
    if (values.ndim() > 1) {
      for (int64_t i = 0; i < values.shape(1) && names.size() <= kMaxColumns; ++i) {
        add(message("{}[{}]", name, i), values(slice(), i));
      }
    } else if (type.is_record) {
      for (const Field& field : type.fields) {
        if (field.bytes() == 0) continue;
        add(name.empty() ? field.name : name + '.' + field.name, prim::field_of(values, field));
      }
    } else {
      names.push_back(name);
      blocks.push_back(prim::insert_axis(values, 1));
    }
  }

  std::vector<std::string> names;
  std::vector<Array> blocks;
};

}  // namespace

std::string quote_csv_cell(std::string_view text) {
  // Spreadsheets look past white space for the start of a formula.
  const size_t sign = text.find_first_of("=+-@");
  const bool is_formula =
      sign != std::string_view::npos && sign == text.find_first_not_of(" \t\r\n");
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

void write_matrix(const Output& output, const Array& matrix, const QuoteCell& quote_cell) {
  write_output(output, 0, [&](const Sink& sink) { write_rows(sink, {matrix}, quote_cell); });
}

void write_columns(const Output& output, const std::map<std::string, Array>& vectors,
                   const QuoteCell& quote_cell) {
  Columns columns;
  for (const auto& [key, vector] : vectors) columns.add(key, vector);
  if (columns.names.size() > kMaxColumns) {
    throw ValueError(message("the table would have over {} columns", kMaxColumns));
  }
  std::string header;
  for (const std::string& name : columns.names) {
    header += (header.empty() ? "" : ",") + quote_cell(name);
  }
  write_output(output, 0, [&](const Sink& sink) {
    sink(as_bytes(header + '\n'));
    write_rows(sink, columns.blocks, quote_cell);
  });
}

}  // namespace weft::detail::io
