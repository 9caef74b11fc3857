// Prints the arrays that print_test.py describes, one a line, and ends each text with a NUL:
//
//   DTYPE HEX_BYTES STORED_SHAPE BROADCAST_SHAPE VIEW [MAX_LINE_WIDTH PRECISION SUPPRESS_SMALL]
//
// A shape is its rank and then its extents. VIEW is 1 to transpose and reverse the first axis.

#include <charconv>
#include <iomanip>
#include <iostream>
#include <locale>
#include <sstream>
#include <string>

#include "weft/array/array.h"
#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/array/print/print.h"

namespace weft {
namespace {

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

Shape read_shape(std::istream& fields) {
  int rank = 0;
  fields >> rank;
  Shape shape;
  shape.resize(rank, 0);
  for (int64_t& extent : shape) fields >> extent;
  return shape;
}

Array read_array(std::istream& fields) {
  std::string dtype;
  std::string hex;
  fields >> dtype >> std::quoted(hex);
  const auto [stored, bytes] = detail::allocate_host(read_shape(fields), dtype);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&hex[2 * i], &hex[2 * i + 2], reinterpret_cast<uint8_t&>(bytes[i]), 16);
  }
  const Array whole = detail::prim::broadcast(stored, read_shape(fields));
  bool is_view = false;
  fields >> is_view;
  return is_view ? whole.T()(slice(none, none, -1)) : whole;
}

void print(const std::string& line) {
  std::istringstream fields(line);
  fields.imbue(std::locale::classic());
  const Array array = read_array(fields);
  detail::PrintOptions options;
  if (fields >> options.max_line_width >> options.precision >> options.suppress_small) {
    std::cout << detail::format_array(array, options);
  } else {
    std::cout << std::setw(40) << array;
  }
}

}  // namespace
}  // namespace weft

int main() {
  // None of these settings may show.
  std::locale::global(std::locale(std::locale::classic(), new weft::DecimalComma));
  std::cout.imbue(std::locale());
  std::cout << std::hex << std::showpos << std::uppercase << std::fixed << std::setprecision(2);

  for (std::string line; std::getline(std::cin, line); std::cout << '\0') {
    try {
      weft::print(line);
    } catch (const weft::ValueError& error) {
      std::cout << "ValueError: " << error.what();
    }
  }
}
