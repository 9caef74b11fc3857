#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>

#include "weft/array/array.h"

namespace weft::testing {

// Any bytes are either refused with an IoError, or open as an archive of which each member is
// either read or so refused.
template <class Open>
void read_or_refuse(const Open& open) {
  std::optional<decltype(open())> archive;
  try {
    archive = open();
  } catch (const IoError&) {
    return;
  }
  for (const std::string& key : archive->keys()) {
    if (!archive->contains(key)) std::abort();
    try {
      (*archive)[key];
    } catch (const IoError&) {
      continue;
    }
  }
}

}  // namespace weft::testing
