#include "weft/io/safetensors.h"

#include "weft/tests/fuzz/archive.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  weft::testing::read_or_refuse(
      [&] { return weft::load_safetensors(std::as_bytes(std::span(data, size))); });
  return 0;
}
