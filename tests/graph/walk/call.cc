#include "weft/tests/graph/walk/call.h"

#include <random>
#include <stdexcept>
#include <string>

#include "weft/ops/manipulation/join.h"
#include "weft/ops/math/complex.h"

namespace weft::testing {
namespace {

using detail::registry::Keyword;
using detail::registry::Value;

Array draw(char kind, const std::vector<int64_t>& shape, std::mt19937& engine) {
  if (kind == 'z' || kind == 'y') {
    const Array re = draw(kind == 'z' ? 'x' : 'd', shape, engine);
    return complex(re, draw('x', shape, engine));
  }
  const auto uniform = [&] { return 0.15 + 0.7 * static_cast<double>(engine()) / 0x1p32; };
  std::vector<double> values(zeros(shape).size());
  const size_t columns = shape.empty() ? 1 : shape.back();
  for (size_t i = 0; i < values.size(); ++i) {
    const double u = uniform();
    const double x = engine() % 2 == 0 ? 2 * u : -2 * u;
    const bool on_diagonal = i / columns % columns == i % columns;
    values[i] = [&]() -> double {
      switch (kind) {
        case 'x':
          return x;
        case 'n':
          return i == 1 ? nan : x;
        case 'p':
          return u;
        case 'g':
          return 1 + 2 * u;
        case 'm':
          return -3 * u;
        case 's':
          return (static_cast<double>(i) + u) * 3 / static_cast<double>(values.size()) - 1.5;
        case 'd':
          return on_diagonal ? 3 + 2 * u : x / 2;
        case 'r':
          return i + columns < values.size() ? x : values[i % columns];
        case 'e':
          return on_diagonal;
        case 'a':
          return static_cast<double>(i);
        case 'o':
          return 0;
        case 'i':
        case 'u':
          return static_cast<double>(engine() % 3);
        case 'b':
          return x > 0;
        default:
          throw std::invalid_argument(std::string("no array is written ") + kind);
      }
    }();
  }
  const DType dtype = kind == 'i' ? int64 : kind == 'u' ? uint8 : kind == 'b' ? bool_ : float64;
  return array(values, dtype).reshape(shape);
}

class Parser {
 public:
  Parser(std::string_view text, uint32_t seed) : rest_(text), engine_(seed) {}

  std::vector<Keyword> arguments() {
    std::vector<Keyword> parsed;
    while (!rest_.empty()) {
      std::string name;
      if (rest_.find('=') < rest_.find_first_of(",(['")) {
        name = until("=");
        skip("=");
      }
      parsed.push_back({name, value()});
      skip(", ");
    }
    return parsed;
  }

 private:
  Value value() {
    if (skip("None")) return none;
    if (skip("True")) return true;
    if (skip("False")) return false;
    if (skip("[")) return Value::list(items("]"));
    if (skip("'")) {
      std::string text = until("'");
      skip("'");
      return text;
    }
    const std::string word = until(",()]");
    if (skip("(")) {
      std::vector<int64_t> shape;
      for (const Value& extent : items(")")) shape.push_back(extent.if_number()->as<int64_t>());
      return draw(word.at(0), shape, engine_);
    }
    if (word.find_first_of(".e") != std::string::npos || word.ends_with("inf"))
      return std::stod(word);
    return std::stoll(word);
  }

  std::vector<Value> items(std::string_view end) {
    std::vector<Value> parsed;
    for (; !skip(end); skip(",")) parsed.push_back(value());
    return parsed;
  }

  bool skip(std::string_view token) {
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  std::string until(std::string_view delimiters) {
    std::string word(rest_.substr(0, rest_.find_first_of(delimiters)));
    rest_.remove_prefix(word.size());
    return word;
  }

  std::string_view rest_;
  std::mt19937 engine_;
};

void collect(const Value& value, Leaves& leaves) {
  if (value.if_array() != nullptr) leaves.push_back(*value.if_array());
  if (value.if_list() == nullptr) return;
  for (const Value& item : *value.if_list()) collect(item, leaves);
}

Array as_reals(const Array& x) {
  return x.dtype().kind() == 'c' ? stack({real(x), imag(x)}, -1) : x;
}

Value substitute(const Value& value, Leaves::const_iterator& next) {
  if (value.if_array() != nullptr) return *next++;
  if (value.if_list() == nullptr) return value;
  std::vector<Value> items;
  for (const Value& item : *value.if_list()) items.push_back(substitute(item, next));
  return Value::list(items);
}

}  // namespace

Call::Call(const detail::registry::Function& function, std::string_view arguments, uint32_t seed)
    : function_(function), arguments_(Parser(arguments, seed).arguments()) {
  for (const Keyword& argument : arguments_) collect(argument.value, arrays_);
  for (const Array& x : arrays_) leaves_.push_back(as_reals(x));
}

Leaves Call::operator()(const Leaves& leaves) const {
  Leaves arrays = leaves;
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (iscomplexobj(arrays_[i]))
      arrays[i] = complex(leaves[i](ellipsis, 0), leaves[i](ellipsis, 1));
  }
  Leaves results = results_for(arrays);
  for (Array& result : results) result = as_reals(result);
  return results;
}

Leaves Call::results_for(const Leaves& arrays) const {
  std::vector<Value> positional;
  std::vector<Keyword> keywords;
  for (auto next = arrays.cbegin(); const auto& [name, value] : arguments_) {
    if (name.empty()) {
      positional.push_back(substitute(value, next));
    } else {
      keywords.push_back({name, substitute(value, next)});
    }
  }
  Leaves results;
  collect(function_(positional, keywords), results);
  return results;
}

}  // namespace weft::testing
