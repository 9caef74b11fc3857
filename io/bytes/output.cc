#include "weft/io/bytes/output.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include "weft/system/fault.h"
#include "weft/system/write_file.h"

namespace weft::detail::io {
namespace {

void write_stream(std::ostream& stream, const Producer& produce) {
  try {
    produce([&](Bytes bytes) {
      if (!stream.write(as_text(bytes).data(), std::ssize(bytes))) fail("cannot write");
    });
    if (!stream.flush()) fail("cannot write");
  } catch (const std::ios_base::failure& failure) {
    fail("cannot write: {}", failure.what());
  }
}

void write_vector(std::vector<std::byte>& target, int64_t expected_size, const Producer& produce) {
  std::vector<std::byte> result;
  try {
    if (std::cmp_greater(expected_size, PTRDIFF_MAX)) throw std::bad_alloc();
    result.reserve(std::min<uint64_t>(expected_size, result.max_size()));
    produce([&](Bytes bytes) { result.insert(result.end(), bytes.begin(), bytes.end()); });
  } catch (const std::bad_alloc&) {
    throw MemoryError(message("cannot allocate {} bytes on the CPU",
                              std::max<int64_t>(expected_size, std::ssize(result))));
  }
  target = std::move(result);
}

}  // namespace

void write_output(const Output& output, int64_t expected_size, const Producer& produce) {
  if (const auto* path = std::get_if<std::string>(&place_of(output))) {
    write_file(*path, produce);
  } else if (auto* const* stream = std::get_if<std::ostream*>(&place_of(output))) {
    blaming("the stream", [&] { write_stream(**stream, produce); });
  } else {
    write_vector(*std::get<std::vector<std::byte>*>(place_of(output)), expected_size, produce);
  }
}

}  // namespace weft::detail::io
