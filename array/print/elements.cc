#include "weft/array/print/elements.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/utf8.h"
#include "weft/array/host.h"
#include "weft/array/print/brackets.h"
#include "weft/array/print/floats.h"
#include "weft/array/print/time.h"
#include "weft/array/types/repr.h"
#include "weft/array/types/type_table.h"

namespace weft::detail {
namespace {

using Words = std::vector<std::string>;

// Where each element starts. Within a record, that need not be aligned.
using Places = std::vector<const std::byte*>;

// `host` is what `on_host` gave.
Places places_in(const Array& host) {
  const std::byte* first = bytes_of(host).data();
  Places places(host.size());
  for (size_t i = 0; i < places.size(); ++i) places[i] = first + i * host.dtype().itemsize();
  return places;
}

template <class Function>
auto each_of(const Places& places, const Function& function) {
  std::vector<decltype(function(places[0]))> results;
  results.reserve(places.size());
  for (const std::byte* place : places) results.push_back(function(place));
  return results;
}

Scalar number_at(const std::byte* place, DType dtype) {
  if (dtype == bool_) return *place != std::byte{0};
  alignas(uint64_t) std::byte aligned[sizeof(uint64_t)];
  std::memcpy(aligned, place, dtype.itemsize());
  return Scalar::load(dtype, aligned);
}

int64_t count_at(const std::byte* place) { return number_at(place, int64).as<int64_t>(); }

template <class String>
String string_at(const std::byte* place, const Description& type) {
  String text(type.itemsize / sizeof(typename String::value_type), 0);
  std::copy_n(place, type.itemsize, reinterpret_cast<std::byte*>(text.data()));
  return text.erase(text.find_last_not_of('\0') + 1);
}

std::string format_string(const std::byte* place, const Description& type, Strings strings) {
  if (type.kind == 'S') {
    const auto bytes = string_at<std::string>(place, type);
    if (strings == Strings::kAsPrinted) return fmt::format("np.bytes_({})", repr_of_bytes(bytes));
    return strings == Strings::kContents ? bytes : repr_of_bytes(bytes);
  }
  const auto codes = string_at<std::u32string>(place, type);
  if (strings == Strings::kQuoted) return repr_of_text(codes);
  std::string text;
  for (const char32_t code : codes) append_utf8(text, is_character(code) ? code : U'\uFFFD');
  return text;
}

std::string format_raw(const std::byte* place, const Description& type) {
  const std::span bytes(reinterpret_cast<const uint8_t*>(place), type.itemsize);
  return bytes.empty() ? "b''" : fmt::format("b'\\x{:02X}'", fmt::join(bytes, "\\x"));
}

DType part_dtype(const Description& complex) { return complex.itemsize == 8 ? float32 : float64; }

void show_plus(std::string& number) {
  if (number[0] != '-') number.insert(0, "+");
}

std::string format_complex(const std::byte* place, const Description& type) {
  const DType dtype = part_dtype(type);
  const auto text_at = [&](const std::byte* part) {
    std::string text = format_scalar(number_at(part, dtype), dtype);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
  };
  const std::string real = text_at(place);
  std::string imaginary = text_at(place + dtype.itemsize()) + 'j';
  if (real == "0") return imaginary;
  show_plus(imaginary);
  return fmt::format("({}{})", real, imaginary);
}

Words align_right(Words words, size_t width = 0) {
  for (const std::string& word : words) width = std::max(width, word.size());
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');
  return words;
}

// Formats elements that are shown together, as a column: they share a notation and a width.
class Column {
 public:
  // Inside a record that is shown alone, floats have all their digits, and no padding.
  Column(const PrintOptions& options, bool in_lone_record)
      : options_(options), in_lone_record_(in_lone_record) {}

  Words numbers(const Places& places, DType dtype) const {
    if (is_float(dtype) && !in_lone_record_) return align_right(floats(places, dtype, 0));
    Words words = each_of(
        places, [&](const std::byte* at) { return format_scalar(number_at(at, dtype), dtype); });
    if (is_float(dtype)) return words;
    // True leaves room for False, whether or not there is one.
    return align_right(std::move(words), dtype == bool_ ? format_scalar(false, dtype).size() : 0);
  }

  Words elements(const Places& places, const Description& type) const {
    if (type.is_record) return records(places, type);
    if (type.kind == 'c') return complex_numbers(places, part_dtype(type));
    if (type.kind == 'M' || type.kind == 'm') return times(places, type);
    if (type.kind != 'S' && type.kind != 'U' && type.kind != 'V') {
      return numbers(places, intern(type)->dtype);
    }
    return each_of(places, [&](const std::byte* at) {
      return type.kind == 'V' ? format_raw(at, type) : format_string(at, type, Strings::kQuoted);
    });
  }

 private:
  Words floats(const Places& places, DType dtype, int64_t offset) const {
    const std::vector<double> values = each_of(
        places, [&](const std::byte* at) { return number_at(at + offset, dtype).as<double>(); });
    return format_floats(values, dtype, options_.precision, options_.suppress_small);
  }

  Words complex_numbers(const Places& places, DType part) const {
    Words imaginary = floats(places, part, part.itemsize());
    for (std::string& word : imaginary) {
      show_plus(word);
      word.insert(word.find_last_not_of(' ') + 1, "j");
    }
    Words words = align_right(floats(places, part, 0));
    for (auto next = words.begin(); const std::string& word : align_right(std::move(imaginary))) {
      *next++ += word;
    }
    return words;
  }

  static Words times(const Places& places, const Description& type) {
    return align_right(each_of(places, [&](const std::byte* at) {
      const int64_t count = count_at(at);
      if (type.kind == 'm' && count != kNotATime) return std::to_string(count);
      return fmt::format("'{}'", format_date(count, type.unit));
    }));
  }

  Words records(const Places& places, const Description& type) const {
    Words words(places.size());
    for (const Field& field : type.fields) {
      Places shown;
      for (const std::byte* record : places) add_shown(record + field.offset, field, 0, shown);
      Words values = elements(shown, field.type);
      const bool is_lone_bool = in_lone_record_ && field.type.kind == 'b' && field.shape.empty();
      if (is_lone_bool) std::erase(values[0], ' ');
      for (auto next = values.cbegin(); std::string& word : words) {
        if (&field != type.fields.data()) word += ", ";
        append_list(next, field.shape, 0, word);
      }
    }
    const char* closer = type.fields.size() == 1 ? ",)" : ")";
    for (std::string& word : words) word = fmt::format("({}{}", word, closer);
    return words;
  }

  // The entries along an axis of a field that are shown, and kGap for those between.
  static constexpr int64_t kGap = -1;
  static Dims entries_shown(const Shape& shape, int axis) {
    Dims entries;
    for (int64_t entry = 0; element_count(shape) > 0 && entry < shape[axis]; ++entry) {
      const bool is_gap = entry == kEdgeItems && is_abridged(shape, axis);
      entries.push_back(is_gap ? kGap : entry);
      if (is_gap) entry = shape[axis] - kEdgeItems - 1;
    }
    return entries;
  }

  static void add_shown(const std::byte* first, const Field& field, int axis, Places& shown) {
    const Shape& shape = field.shape;
    if (axis == shape.size()) return shown.push_back(first);
    const int64_t stride =
        element_count(sub_shape(shape, axis + 1, shape.size())) * field.type.itemsize;
    for (const int64_t entry : entries_shown(shape, axis)) {
      if (entry != kGap) add_shown(first + entry * stride, field, axis + 1, shown);
    }
  }

  static void append_list(Words::const_iterator& next, const Shape& shape, int axis,
                          std::string& text) {
    if (axis == shape.size()) {
      text += *next++;
      return;
    }
    text += '[';
    for (const int64_t entry : entries_shown(shape, axis)) {
      if (entry != 0) text += ", ";
      if (entry == kGap) {
        text += "...";
      } else {
        append_list(next, shape, axis + 1, text);
      }
    }
    text += ']';
  }

  PrintOptions options_;
  bool in_lone_record_;
};

std::string format_alone(const std::byte* place, const Description& type, Strings strings) {
  if (type.kind == 'c') return format_complex(place, type);
  if (type.kind == 'M') return format_date(count_at(place), type.unit);
  if (type.kind == 'm') return format_duration(count_at(place), type.unit);
  if (type.kind != 'V') return format_string(place, type, strings);
  return Column({}, /*in_lone_record=*/true).elements({place}, type)[0];
}

}  // namespace

std::vector<Scalar> read_scalars(const Array& array) {
  const DType dtype = array.dtype();
  const Array host = on_host(array);
  return each_of(places_in(host), [&](const std::byte* at) { return Scalar::load(dtype, at); });
}

std::string format_scalar(const Scalar& value, DType dtype) {
  if (dtype == bool_) return value.as<bool>() ? "True" : "False";
  if (is_float(dtype)) return format_float(value.as<double>(), dtype);
  return is_signed(dtype) ? std::to_string(value.as<int64_t>())
                          : std::to_string(value.as<uint64_t>());
}

std::vector<std::string> format_each(const Array& array, Strings strings) {
  const StandardFloatMode mode;
  const DType dtype = array.dtype();
  const Description& type = describe(dtype);
  const Array host = on_host(array);
  return each_of(places_in(host), [&](const std::byte* at) {
    return is_opaque(dtype) ? format_alone(at, type, strings)
                            : format_scalar(number_at(at, dtype), dtype);
  });
}

std::vector<std::string> format_elements(const Array& array, const PrintOptions& options) {
  const StandardFloatMode mode;
  const DType dtype = array.dtype();
  const Array host = on_host(array);
  const Column column(options, /*in_lone_record=*/false);
  return is_opaque(dtype) ? column.elements(places_in(host), describe(dtype))
                          : column.numbers(places_in(host), dtype);
}

}  // namespace weft::detail
