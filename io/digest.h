#pragma once

#include <concepts>
#include <string>

#include "weft/array/array.h"
#include "weft/io/members.h"  // IWYU pragma: export

namespace weft {

// The SHA-256, in lower-case hex, of the file that `savez` would write for the same arguments.
std::string digest(const Members& members);
template <std::convertible_to<ArrayLike>... Values>
std::string digest(const Values&... arrays) {
  return digest(Members{ArrayLike(arrays)...});
}

}  // namespace weft
