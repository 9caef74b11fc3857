// Any bytes are either refused with an IoError, or give an array that survives a save and a load.
// Bytes, whose length is known, and a stream, whose length is not, must agree.

#include "weft/io/npy.h"

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "weft/array/array.h"

namespace {

std::optional<std::vector<std::byte>> rewritten(const weft::Input& input) {
  weft::Array array;
  try {
    array = weft::load(input);
  } catch (const weft::IoError&) {
    return std::nullopt;
  }
  std::vector<std::byte> bytes;
  weft::save(bytes, array);
  return bytes;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto bytes = rewritten(std::as_bytes(std::span(data, size)));
  std::istringstream stream(std::string(data, data + size));
  if (rewritten(stream) != bytes) std::abort();
  if (bytes && rewritten(std::span(*bytes)) != bytes) std::abort();
  return 0;
}
