// What JavaScript calls. Everything but freeing goes through a row of the registry.

#include <cstring>
#include <new>
#include <stdexcept>

#include "weft/ops/registry/registry.h"
#include "weft/system/os/code.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/host.h"

namespace weft::detail::registry {
namespace {

[[maybe_unused]] const os::ModuleLoader kLoader = os::module_loader = {
    [](const uint8_t* bytes, size_t size) { return host::load_module(bytes, size); },
    [](void* function) { host::unload_module(function); }};

// Whether the exception that is being handled is one.
template <class T>
bool is() {
  try {
    throw;
  } catch (const T&) {
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

const char* class_of_current_error() {
  const bool lacks_memory = is<MemoryError>() || is<std::bad_alloc>() || is<std::length_error>();
  return lacks_memory        ? "MemoryError"
         : is<ShapeError>()  ? "ShapeError"
         : is<DTypeError>()  ? "DTypeError"
         : is<IndexError>()  ? "IndexError"
         : is<ValueError>()  ? "ValueError"
         : is<IoError>()     ? "IoError"
         : is<DeviceError>() ? "DeviceError"
         : is<TraceError>()  ? "TraceError"
                             : "Error";
}

Value describe(std::string_view name) {
  const Function& function = find(name);
  std::vector<Value> parameters;
  parameters.reserve(function.parameters.size());
  for (const Parameter& parameter : function.parameters) {
    parameters.push_back(
        Value::list({parameter.name, parameter.kinds, parameter.keyword_only,
                     !parameter.default_value, parameter.default_value.value_or(none)},
                    {"name", "kinds", "keywordOnly", "required", "fallback"}));
  }
  return Value::list(
      {reinterpret_cast<uintptr_t>(&function), Value::list(std::move(parameters)), function.result,
       Value::list({function.result_names.begin(), function.result_names.end()})},
      {"address", "parameters", "result", "resultNames"});
}

Value call_with_message(const Function& function) {
  SmallVector<Value, 4> positional;
  for (auto left = static_cast<int>(host::next()); left > 0; --left)
    positional.push_back(receive());
  std::vector<Keyword> keywords(static_cast<size_t>(host::next()));
  for (Keyword& keyword : keywords) keyword = {read<std::string>(receive()), receive()};
  return function({positional.begin(), positional.end()}, keywords);
}

// With no function, a name in the message gives its description, and none gives every name.
Value look_up() {
  if (const Value name = receive(); !name.is_none()) return describe(read<std::string_view>(name));
  std::vector<Value> names;
  for (const auto& [name, function] : functions()) names.emplace_back(name);
  return Value::list(std::move(names));
}

}  // namespace

// src/module.ts has the same list.
enum class Outcome : uint8_t {
  kReturned,       // The result is on the stack.
  kThrew,          // The error's class and message are on the stack.
  kCallbackThrew,  // JavaScript has the exception.
};

// The message holds a count and the positional arguments, then a count and the keywords.
[[clang::export_name("call")]] Outcome call_from_javascript(const Function* function) {
  try {
    send(function != nullptr ? call_with_message(*function) : look_up());
    return Outcome::kReturned;
  } catch (const Callback::Failure&) {
    return Outcome::kCallbackThrew;
  } catch (const std::exception& error) {
    // Nothing is allocated here, since the heap may be full.
    for (const char* text : {class_of_current_error(), error.what()})
      host::push_text(text, std::strlen(text));
    return Outcome::kThrew;
  }
}

[[clang::export_name("release")]] void release_from_javascript(const Owned* owned) { delete owned; }

}  // namespace weft::detail::registry
