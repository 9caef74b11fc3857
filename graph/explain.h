#pragma once

#include <string>

#include "weft/graph/jit.h"

namespace weft {
namespace detail {

std::string explain_body(const JitArguments& arguments, const JitBody& body);

}  // namespace detail

// The plan that `jit(function)` would run for these arguments: each kernel with the bytes that it
// reads and writes, the functions that it came from, and the ops and shapes of its passes; and then
// the peak memory. Nothing runs. The text is for people, and may change between releases.
template <class Function = detail::Ufunc, class... Arguments>
std::string explain(const Function& function, const Arguments&... arguments) {
  detail::JitArguments given(nullptr);
  (given.add(arguments), ...);
  return detail::explain_body(given, detail::as_jit_body(function, arguments...));
}

}  // namespace weft
