#include "weft/io/summary_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "weft/array/host.h"
#include "weft/array/make.h"
#include "weft/array/parts.h"
#include "weft/array/prim.h"
#include "weft/array/prim/snapshot.h"
#include "weft/array/print/elements.h"
#include "weft/io/statistics.h"

namespace weft::detail {
namespace {

constexpr int64_t kMostValuesListed = 10;
constexpr int kWidestValue = 200;  // Of a string or a record, in characters.

constexpr std::string_view kRed = "\x1b[31m";
constexpr std::string_view kGrey = "\x1b[38;2;127;127;127m";
constexpr std::string_view kNoColor = "\x1b[0m";

std::string colored(std::string_view word, std::string_view color, const Display& display) {
  return display.color ? fmt::format("{}{}{}", color, word, kNoColor) : std::string(word);
}

std::string real(double value, const Display& display) {
  if (value == 0) return "0.";
  if (std::isnan(value)) return "nan";  // Whatever its sign.
  const bool is_extreme = std::abs(value) < std::pow(10.0, display.threshold_min) ||
                          std::abs(value) > std::pow(10.0, display.threshold_max);
  return display.sci_mode.value_or(is_extreme) ? fmt::format("{:.{}e}", value, display.precision)
                                               : fmt::format("{:.{}f}", value, display.precision);
}

std::string short_name(DType dtype) {
  if (is_integer(dtype) || is_float(dtype) || dtype.kind() == 'c') {
    return fmt::format("{}{}{}", dtype == bfloat16 ? "b" : "", dtype.kind(), 8 * dtype.itemsize());
  }
  const std::string name = to_string(dtype);
  return name.substr(name.find_first_not_of("<|"));  // Without a byte order.
}

// The text of each element, in C order.
std::vector<std::string> summary_items(const Array& array, const Display& display) {
  std::vector<std::string> items;
  if (array.dtype().kind() == 'c') {
    const Array host = array.to(Device::cpu());  // Its device may have no float64.
    items = summary_items(weft::real(host), display);
    for (auto item = items.begin(); const std::string& part : summary_items(imag(host), display)) {
      *item++ += fmt::format("{}{}j", part[0] == '-' ? "" : "+", part);
    }
  } else if (is_opaque(array.dtype())) {
    for (const std::string& text : format_each(array, Strings::kQuoted)) {
      items.push_back(fmt::format("{:.{}}", text, kWidestValue));
      if (items.back() != text) items.back() += "...";
    }
  } else {
    for (const Scalar& value : read_scalars(array)) {
      items.push_back(summary_number(value, array.dtype(), display));
    }
  }
  return items;
}

// Each function below returns fields with a space before each, except for the head.

std::string head_type_and_count(const Shape& shape, DType dtype) {
  std::string text = shape.empty() ? "Array" : fmt::format("Array[{}]", fmt::join(shape, ", "));
  if (dtype != float32) text += " " + short_name(dtype);
  const int64_t count = element_count(shape);
  if (!shape.empty() && count != std::ranges::max(shape)) text += fmt::format(" n={}", count);
  return text;
}

// A NaN stays one, even beside an infinite part.
Array magnitudes_of(const Array& given) {
  const bool computes =
      real_dtype(given.dtype()) == float32 || prim::widest_float(given.device()) == float64;
  const Array z = prim::stop_gradient(computes ? given : given.to(Device::cpu()));
  return prim::select(z == z, prim::map(ScalarOp::kAbsolute, z), nan);
}

// `subject` names the values.
std::string statistics_fields(const Array& array, const Display& display,
                              std::string_view subject = "x") {
  if (array.size() == 0) return " " + colored("empty", kGrey, display);
  if (is_complex(array.dtype())) return statistics_fields(magnitudes_of(array), display, "|x|");
  const Statistics found = statistics_of(array);
  const bool all_zeros = found.finite_count == array.size() && found.min.as<double>() == 0 &&
                         found.max.as<double>() == 0;
  if (all_zeros && array.size() >= 2) return " " + colored("all_zeros", kGrey, display);

  std::string text;
  if (found.finite_count >= 3) {
    text += fmt::format(" {}∈[{}, {}]", subject, summary_number(found.min, array.dtype(), display),
                        summary_number(found.max, array.dtype(), display));
  }
  // Without the range, nothing would say that these are of magnitudes.
  if (found.finite_count >= (subject == "x" ? 2 : 3)) {
    text += fmt::format(" μ={} σ={}", real(found.mean, display), real(found.deviation, display));
  }
  if (found.has_positive_infinity) text += " " + colored("+Inf!", kRed, display);
  if (found.has_negative_infinity) text += " " + colored("-Inf!", kRed, display);
  if (found.has_nan) text += " " + colored("NaN!", kRed, display);
  return text;
}

std::string values_field(const Array& array, const Display& display) {
  if (array.size() == 0 || array.size() > kMostValuesListed) return "";
  std::vector<std::string> items = summary_items(snapshot(array), display);
  for (int axis = array.ndim() - 1; axis >= 0; --axis) {
    const size_t extent = array.shape()[axis];
    std::vector<std::string> lists;
    for (size_t first = 0; first < items.size(); first += extent) {
      lists.push_back(
          fmt::format("[{}]", fmt::join(std::span(items).subspan(first, extent), ", ")));
    }
    items = std::move(lists);
  }
  return " " + items[0];
}

}  // namespace

std::string summary_number(const Scalar& value, DType dtype, const Display& display) {
  return is_float(dtype) ? real(value.as<double>(), display) : format_scalar(value, dtype);
}

std::string summary_line(const Array& array, const Display& display) {
  return summary_line(array, array, display);
}

std::string summary_line(const Array& array, const Array& values, const Display& display) {
  const char* const pending = pending_function(array);
  const bool reads_values = pending == nullptr || display.auto_realize;
  std::string line = head_type_and_count(array.shape(), array.dtype());
  if (reads_values && !is_opaque(real_dtype(array.dtype())))
    line += statistics_fields(values, display);
  if (is_tracked(array)) line += " grad";
  line += fmt::format(" {}", array.device().name());
  if (pending != nullptr) {
    line += " " + colored(fmt::format("pending({})", pending), kGrey, display);
  }
  if (reads_values) line += values_field(values, display);
  return line;
}

std::string deferred_slice_line(const Array& array, const Shape& shape) {
  return fmt::format("{} {}", head_type_and_count(shape, array.dtype()), array.device().name());
}

}  // namespace weft::detail
