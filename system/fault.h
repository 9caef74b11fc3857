#pragma once

#include <stdexcept>
#include <string_view>
#include <utility>

#include "weft/array/types/message.h"

namespace weft::detail::io {

// What is wrong with a file, from code that does not know which file or key it is working on.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Fault(message(format, std::forward<Arguments>(arguments)...));
}

// Returns `work()`, and turns a Fault into an IoError that starts with `subject`.
template <class Work>
auto blaming(std::string_view subject, const Work& work) {
  try {
    return work();
  } catch (const Fault& fault) {
    throw IoError(message("{}: {}", subject, fault.what()));
  }
}

}  // namespace weft::detail::io
