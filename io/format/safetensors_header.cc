#include "weft/io/format/safetensors_header.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string_view>
#include <tuple>
#include <utility>

#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

using Json = nlohmann::json;

constexpr char kMetadata[] = "__metadata__";
constexpr uint64_t kLongestHeader = 100'000'000;  // As in the reference library.
constexpr size_t kMostAxes = 64;

using Code = std::pair<std::string_view, DType>;
constexpr Code kCodes[] = {
    {"BOOL", bool_},  {"U8", uint8},    {"I8", int8},       {"U16", uint16},   {"I16", int16},
    {"U32", uint32},  {"I32", int32},   {"U64", uint64},    {"I64", int64},    {"F16", float16},
    {"F32", float32}, {"F64", float64}, {"BF16", bfloat16}, {"C64", complex64}};

Shape counts_in(const Json& entry, const char* field) {
  const auto is_count = [](const Json& x) {
    return x.is_number_unsigned() && std::in_range<int64_t>(x.get<uint64_t>());
  };
  const auto list = entry.find(field);
  if (list == entry.end() || !list->is_array() || list->size() > kMostAxes ||
      !std::all_of(list->begin(), list->end(), is_count)) {
    fail("{} must be a list of at most {} counts", field, kMostAxes);
  }
  Shape counts;
  for (const Json& count : *list) counts.push_back(count.get<int64_t>());
  return counts;
}

void check_size(const Tensor& tensor, DType dtype) {
  int64_t nonzero = dtype.itemsize();
  for (const int64_t extent : tensor.shape) {
    if (__builtin_mul_overflow(nonzero, std::max<int64_t>(extent, 1), &nonzero)) {
      fail("the shape {} is too large", tensor.shape);
    }
  }
  if (const int64_t bytes = tensor.shape.contains(0) ? 0 : nonzero; bytes != tensor.bytes()) {
    fail("{} of shape {} takes {} bytes, but has {}", dtype, tensor.shape, bytes, tensor.bytes());
  }
}

Tensor tensor_of(const std::string& key, const Json& entry) {
  const auto code = entry.find("dtype");
  if (code == entry.end() || !code->is_string()) fail("dtype must be a string");
  const Shape range = counts_in(entry, "data_offsets");
  if (range.size() != 2 || range[0] > range[1]) fail("data_offsets {} are no range", range);
  Tensor tensor = {
      key, quote(code->get<std::string>()), none, counts_in(entry, "shape"), range[0], range[1]};
  const Code* const known = std::ranges::find(kCodes, code->get<std::string>(), &Code::first);
  if (known == std::end(kCodes)) return tensor;
  tensor.dtype = known->second;
  check_size(tensor, known->second);
  return tensor;
}

void add_entry(SafetensorsHeader& header, const std::string& key, const Json& entry) {
  try {
    if (key == kMetadata && entry.is_null()) return;
    if (!entry.is_object()) fail("it must be an object");
    if (key != kMetadata) return header.tensors.push_back(tensor_of(key, entry));
    for (const auto& [name, value] : entry.items()) {
      if (!value.is_string()) fail("{} must be a string", quote(name));
      header.metadata[name] = value.get<std::string>();
    }
  } catch (const Fault& fault) {
    fail("the entry {}: {}", quote(key), fault.what());
  }
}

// Each entry is taken as it ends, so that one with a repeated key is not lost.
SafetensorsHeader parse(const std::string& text) {
  SafetensorsHeader header;
  std::string key;
  const auto on_event = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > 3) fail("the entry {} is nested too deeply", quote(key));
    if (depth != 1 || event == Json::parse_event_t::object_start) return true;
    if (event == Json::parse_event_t::key) {
      key = parsed.get<std::string>();
      return true;
    }
    add_entry(header, key, parsed);
    return false;
  };
  try {
    std::ignore = Json::parse(text, on_event);
  } catch (const Json::exception&) {
    fail("the header is not JSON{}", key.empty() ? "" : ", at or after the key " + quote(key));
  }
  return header;
}

void check_coverage(const std::vector<Tensor>& tensors, int64_t size) {
  const Tensor* previous = nullptr;
  for (const Tensor& tensor : tensors) {
    const int64_t reached = previous != nullptr ? previous->end : 0;
    if (tensor.end > size) {
      fail("the file is cut short: {} ends at byte {} of the data, which has {}", quote(tensor.key),
           tensor.end, size);
    }
    if (tensor.begin < reached) fail("{} overlaps {}", quote(tensor.key), quote(previous->key));
    if (tensor.begin > reached) fail("unused bytes come before {}", quote(tensor.key));
    previous = &tensor;
  }
}

}  // namespace

void SafetensorsHeader::append(const std::string& key, DType dtype, const Shape& shape) {
  if (key == kMetadata) throw ValueError(message("the key {} is reserved", quote(key)));
  const Code* const known = std::ranges::find(kCodes, dtype, &Code::second);
  if (known == std::end(kCodes)) {
    throw DTypeError(message("the format has no dtype for {}, which is {}", quote(key), dtype));
  }
  const int64_t end = checked_add(data_size(), element_count(shape) * dtype.itemsize());
  tensors.push_back({key, std::string(known->first), dtype, shape, data_size(), end});
}

std::string format_safetensors_header(const SafetensorsHeader& header) {
  Json entries = Json::object();
  if (!header.metadata.empty()) entries[kMetadata] = header.metadata;
  for (const auto& [key, code, dtype, shape, begin, end] : header.tensors) {
    entries[key] = {{"dtype", code},
                    {"shape", std::vector<int64_t>(shape.begin(), shape.end())},
                    {"data_offsets", {begin, end}}};
  }
  std::string text;
  try {
    text = entries.dump();
  } catch (const Json::type_error&) {
    throw ValueError("the metadata must be UTF-8");
  }
  text.append(-text.size() % 8, ' ');
  const uint64_t length = text.size();
  if (length > kLongestHeader) {
    throw ValueError(
        message("the header would have {} bytes; the limit is {}", length, kLongestHeader));
  }
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
}

SafetensorsHeader read_safetensors_header(RangeReader& reader) {
  uint64_t length = 0;
  std::memcpy(&length, reader.read_exactly(sizeof length, "header").data(), sizeof length);
  if (length > kLongestHeader)
    fail("the header has {} bytes; the limit is {}", length, kLongestHeader);
  SafetensorsHeader header = parse(reader.read_exactly(static_cast<int64_t>(length), "header"));
  std::ranges::stable_sort(header.tensors, {},
                           [](const Tensor& x) { return std::pair(x.begin, x.end); });
  const int64_t size = *reader.remaining();
  check_coverage(header.tensors, size);
  if (header.data_size() < size) fail("{} bytes follow the last array", size - header.data_size());
  return header;
}

}  // namespace weft::detail::io
