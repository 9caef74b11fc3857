#include "weft/tools/cli/arguments.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "weft/array/types/message.h"
#include "weft/io/npy.h"

namespace weft::detail::cli {
namespace {

using Json = nlohmann::json;
using registry::Value;

Value from_string(const std::string& text) {
  return text.ends_with(".npy") ? Value(load(text)) : Value(text);
}

Value from_json(const Json& json, int depth) {
  if (json.is_null()) return none;
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_string()) return from_string(json.get<std::string>());

  Value::check_depth(depth + 1);
  std::vector<Value> items;
  std::vector<std::string> names;
  for (const auto& [name, item] : json.items()) {
    items.push_back(from_json(item, depth + 1));
    if (json.is_object()) names.push_back(name);
  }
  return Value::list(std::move(items), std::move(names));
}

Value parse_argument(const std::string& word) {
  if (word.ends_with(".npy")) return from_string(word);
  const Json json = Json::parse(word, nullptr, /*allow_exceptions=*/false);
  if (!json.is_discarded()) return from_json(json, 0);
  if (word.find_first_of("[{\"") == 0) throw ValueError(message("{:.60?} is not valid JSON", word));
  double number = 0;  // One that JSON cannot spell, such as nan, -inf or .5.
  const char* last = word.data() + word.size();
  const auto [end, error] = fast_float::from_chars(word.data(), last, number);
  return error == std::errc() && end == last ? Value(number) : Value(word);
}

// The length of KEY in KEY=ARG, or zero.
size_t key_length(const std::string& word) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto end = std::ranges::find_if_not(word, in_name);
  return end != word.end() && *end == '=' ? end - word.begin() : 0;
}

}  // namespace

CallArguments parse_arguments(std::span<const std::string> words) {
  CallArguments arguments;
  for (const std::string& word : words) {
    if (const size_t length = key_length(word); length > 0) {
      arguments.keywords.push_back(
          {word.substr(0, length), parse_argument(word.substr(length + 1))});
      continue;
    }
    Value value = parse_argument(word);
    // An einsum of scalars is the one bare word that starts with a dash: "->".
    if (value.if_string() != nullptr && word.starts_with('-') && !word.starts_with("->")) {
      throw ValueError(message("{:?} is neither an option nor a number", word));
    }
    arguments.positional.push_back(std::move(value));
  }
  return arguments;
}

}  // namespace weft::detail::cli
