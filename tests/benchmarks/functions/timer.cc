// Lists the functions that are not views on standard output, then times each call on standard input
// until that ends. A call is [name, positional, keywords, repeats, seconds]: it is made at least
// that often and for at least that long. Its answer is [result, least seconds, peak bytes].

#include <algorithm>
#include <chrono>
#include <iostream>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/registry/registry.h"
#include "weft/tests/conformance/runner/wire.h"
#include "weft/tests/support/views.h"

namespace weft::detail::benchmarks {
namespace {

using registry::Value;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void collect_arrays(const Value& value, std::vector<Array>& arrays) {
  if (const Array* array = value.if_array()) arrays.push_back(*array);
  if (const std::vector<Value>* items = value.if_list()) {
    for (const Value& item : *items) collect_arrays(item, arrays);
  }
}

Value computed(Value value) {
  std::vector<Array> arrays;
  collect_arrays(value, arrays);
  eval(arrays);
  return value;
}

Value measure(const std::vector<Value>& call) {
  const registry::Function& function = registry::find(*call[0].if_string());
  std::vector<registry::Keyword> keywords;
  for (const std::string& name : call[2].names()) keywords.push_back({name, call[2][name]});
  const registry::Arguments arguments(function, *call[1].if_list(), keywords);
  const int64_t repeats = call[3].if_number()->as<int64_t>();
  const Seconds budget(call[4].if_number()->as<double>());

  reset_stats();
  const int64_t input_bytes = stats().live_bytes;
  const Value result = computed(function.call(arguments));
  const int64_t peak_bytes = stats().peak_bytes - input_bytes;

  Seconds least = Seconds::max();
  Seconds total{};
  for (int64_t done = 0; done < repeats || total < budget; ++done) {
    const Clock::time_point start = Clock::now();
    computed(function.call(arguments));
    const Seconds taken = Clock::now() - start;
    least = std::min(least, taken);
    total += taken;
  }
  return Value::list({result, least.count(), peak_bytes});
}

void serve() {
  set_context({.precision = Precision::numpy});
  std::vector<Value> names;
  for (const auto& [name, function] : registry::functions()) {
    const bool is_bookkeeping = name.starts_with("js.") || name.ends_with("state");
    if (!weft::testing::kViews.contains(name) && !is_bookkeeping) names.emplace_back(name);
  }
  conformance::send(Value::list(std::move(names)), std::cout);

  // Reading flushes the answer before it.
  while (std::cin.peek() != std::char_traits<char>::eof()) {
    std::cin.exceptions(std::ios::failbit);
    const Value call = computed(conformance::receive(std::cin));
    conformance::send(measure(*call.if_list()), std::cout);
  }
}

}  // namespace
}  // namespace weft::detail::benchmarks

int main() {
  std::ios::sync_with_stdio(false);
  weft::detail::benchmarks::serve();
}
