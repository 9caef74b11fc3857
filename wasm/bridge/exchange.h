#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "weft/ops/registry/reader.h"

// Values on their way between JavaScript and the registry.
namespace weft::detail::registry {

// Reads the next value of JavaScript's message.
Value receive();

// Puts a value on JavaScript's stack. An integer past 2^53 is a ValueError.
void send(const Value& value);

// A JavaScript function.
class Callback {
 public:
  // What a call throws if the function did. JavaScript keeps the exception, and throws it again.
  struct Failure {};

  explicit Callback(int attachment);

  Value operator()(std::vector<Value> arguments) const;
  // The same, and then frees JavaScript's handles to the arguments and to all that the call made.
  Value scoped(std::vector<Value> arguments) const;
  // For a function from a list of arrays to another.
  std::vector<Array> on_arrays(std::span<const Array> arrays) const;

 private:
  struct Kept;

  std::shared_ptr<const Kept> kept_;
};

inline constexpr Kinds kCallback = kRecord << 1;

// A function travels as a record, with the position of its attachment as "callback".
template <>
struct Reader<Callback> {
  static constexpr Kinds kKinds = kCallback;
  static Callback read(const Value& value);
};

Value list_of(std::span<const Array> arrays);

// Numbers go to the device of the arrays among `given`, or else of those `beside` it.
std::vector<Array> placed(const char* function, const Arrays& given, const Arrays& beside = {});

// A copy of `name` that lasts for ever, as an OpScope needs.
const char* lasting(std::string_view name);

}  // namespace weft::detail::registry
