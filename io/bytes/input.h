#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "weft/io/bytes/reader.h"
#include "weft/io/endpoints.h"

namespace weft::detail::io {

// What an error calls the input.
std::string name_of(const Input& input);

// Reads no further ahead than it is asked to. A stream or bytes must outlive the reader.
std::unique_ptr<Reader> open_reader(const Input& input);

// The same for a regular file, with arrays that are mapped instead of read.
std::unique_ptr<Reader> open_mapped(const Input& input);
[[noreturn]] void refuse_to_map(const Input& input);

// A regular file, kept open, or a copy of any other input. `check` first sees up to `prefix` bytes,
// so that it can refuse the wrong kind of stream, which may never end.
std::unique_ptr<Storage> open_storage(const Input& input, int prefix,
                                      void (*check)(std::string_view start));

}  // namespace weft::detail::io
