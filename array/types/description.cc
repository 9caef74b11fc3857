#include "weft/array/types/description.h"

#include <algorithm>
#include <charconv>
#include <iterator>

#include "weft/array/base/utf8.h"
#include "weft/array/types/message.h"
#include "weft/array/types/repr.h"

namespace weft::detail {
namespace {

// Indexed by TimeUnit::Base. The generic unit is not written.
constexpr std::string_view kUnitCodes[] = {"Y",  "M",  "W",  "D",  "h",  "m", "s",
                                           "ms", "us", "ns", "ps", "fs", "as"};

// The number in a code counts characters for text, and else bytes.
constexpr int64_t bytes_per_count(char kind) { return kind == 'U' ? 4 : 1; }

// Removes the leading digits of `text`. Nothing if there are none, or too many.
std::optional<int32_t> take_count(std::string_view& text) {
  int32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || text[0] == '-') return std::nullopt;
  text.remove_prefix(end - text.data());
  return count;
}

std::optional<TimeUnit> parse_unit(std::string_view text) {
  if (text.empty()) return TimeUnit();
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  text = text.substr(1, text.size() - 2);
  const int32_t multiple = take_count(text).value_or(1);
  const auto* found = std::ranges::find(kUnitCodes, text);
  if (multiple == 0 || found == std::end(kUnitCodes)) return std::nullopt;
  return TimeUnit{static_cast<TimeUnit::Base>(found - kUnitCodes), multiple};
}

std::string code_of(TimeUnit unit) {
  if (unit.base == TimeUnit::Base::kGeneric) return "";
  return message("[{}{}]", unit.multiple == 1 ? "" : std::to_string(unit.multiple),
                 kUnitCodes[static_cast<int>(unit.base)]);
}

bool exists(char kind, int64_t itemsize) {
  if (kind == 'S' || kind == 'U' || kind == 'V') return itemsize <= kMaxItemsize;
  if (kind == 'M' || kind == 'm') return itemsize == 8;
  if (kind == 'c') return itemsize == 8 || itemsize == 16;
  return std::ranges::any_of(
      kTypes, [&](const TypeInfo& type) { return type.kind == kind && type.itemsize == itemsize; });
}

std::string source_of(const Field& field) {
  std::string label = repr_of_text(from_utf8(field.name));
  if (field.title) label = message("({}, {})", repr_of_text(from_utf8(*field.title)), label);
  if (field.shape.empty()) return message("({}, {})", label, source_of(field.type));
  return message("({}, {}, {})", label, source_of(field.type), field.shape);
}

}  // namespace

Description::Description(char kind, int64_t itemsize, TimeUnit unit)
    : kind(kind), itemsize(itemsize), unit(unit) {}

std::optional<Description> parse_code(std::string_view code) {
  if (code.empty()) return std::nullopt;
  const char kind = code[0];
  code.remove_prefix(1);
  const std::optional<int32_t> count = take_count(code);
  const std::optional<TimeUnit> unit = parse_unit(code);
  if (!count || !unit || (!code.empty() && kind != 'M' && kind != 'm')) return std::nullopt;
  const int64_t itemsize = *count * bytes_per_count(kind);
  if (!exists(kind, itemsize)) return std::nullopt;
  return Description(kind, itemsize, *unit);
}

std::string code_of(const Description& type) {
  const bool has_no_order = type.itemsize == 1 || type.kind == 'S' || type.kind == 'V';
  return message("{}{}{}{}", has_no_order ? '|' : '<', type.kind,
                 type.itemsize / bytes_per_count(type.kind), code_of(type.unit));
}

std::string source_of(const Description& type) {
  if (!type.is_record) return message("'{}'", code_of(type));
  std::string list;
  const auto add = [&](const std::string& entry) { list += list.empty() ? entry : ", " + entry; };
  int64_t end = 0;
  const auto pad_to = [&](int64_t offset) {
    if (offset > end) add(message("('', '|V{}')", offset - end));
  };
  for (const Field& field : type.fields) {
    pad_to(field.offset);
    add(source_of(field));
    end = field.offset + field.bytes();
  }
  pad_to(type.itemsize);
  return message("[{}]", list);
}

}  // namespace weft::detail
