#include "weft/array/print/elements.h"

#include <algorithm>

#include "weft/array/host.h"
#include "weft/array/print/floats.h"

namespace weft::detail {
namespace {

std::vector<std::string> align_right(std::vector<std::string> words, size_t width) {
  for (const std::string& word : words) width = std::max(width, word.size());
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');
  return words;
}

}  // namespace

std::vector<Scalar> read_scalars(const Array& array) {
  const Array host = on_host(array);
  const std::span<const std::byte> bytes = bytes_of(host);
  std::vector<Scalar> scalars;
  scalars.reserve(host.size());
  for (size_t offset = 0; offset < bytes.size(); offset += host.dtype().itemsize()) {
    scalars.push_back(Scalar::load(host.dtype(), &bytes[offset]));
  }
  return scalars;
}

std::string format_scalar(const Scalar& value, DType dtype) {
  if (dtype == bool_) return value.as<bool>() ? "True" : "False";
  if (is_float(dtype)) return format_float(value.as<double>(), dtype);
  return is_signed(dtype) ? std::to_string(value.as<int64_t>())
                          : std::to_string(value.as<uint64_t>());
}

std::vector<std::string> format_elements(const Array& array, const PrintOptions& options) {
  const DType dtype = array.dtype();
  const std::vector<Scalar> scalars = read_scalars(array);
  if (is_float(dtype)) {
    std::vector<double> values(scalars.size());
    std::ranges::transform(scalars, values.begin(), &Scalar::as<double>);
    return align_right(format_floats(values, dtype, options.precision, options.suppress_small), 0);
  }
  std::vector<std::string> words(scalars.size());
  std::ranges::transform(scalars, words.begin(),
                         [&](const Scalar& value) { return format_scalar(value, dtype); });
  // True leaves room for False, whether or not there is one.
  return align_right(std::move(words), dtype == bool_ ? format_scalar(false, dtype).size() : 0);
}

}  // namespace weft::detail
