// Any bytes are either refused with an IoError, or open as an archive of which each member is
// either read or so refused.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>

#include "weft/array/array.h"
#include "weft/io/npz.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::optional<weft::Npz> archive;
  try {
    archive = weft::load_npz(std::as_bytes(std::span(data, size)));
  } catch (const weft::IoError&) {
    return 0;
  }
  for (const std::string& key : archive->keys()) {
    if (!archive->contains(key)) std::abort();
    try {
      (*archive)[key];
    } catch (const weft::IoError&) {
      continue;
    }
  }
  return 0;
}
