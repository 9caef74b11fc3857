#pragma once

// NumPy's .npz archives, which hold arrays by name.

#include <concepts>
#include <optional>

#include "weft/array/array.h"
#include "weft/io/archive.h"  // IWYU pragma: export
#include "weft/io/endpoints.h"
#include "weft/io/members.h"  // IWYU pragma: export

namespace weft {

// Writes an uncompressed archive, whose bytes depend only on the keys and on the arrays' dtypes,
// shapes and values. A key that is repeated, holds a NUL or is not UTF-8 is a ValueError.
void savez(const Output& file, const Members& members);
template <std::convertible_to<ArrayLike>... Values>
void savez(const Output& file, const Values&... arrays) {
  savez(file, Members{ArrayLike(arrays)...});
}

// The same with DEFLATE. The bytes may change with the version of the library that compresses.
void savez_compressed(const Output& file, const Members& members);
template <std::convertible_to<ArrayLike>... Values>
void savez_compressed(const Output& file, const Values&... arrays) {
  savez_compressed(file, Members{ArrayLike(arrays)...});
}

struct LoadNpzOptions {
  KeywordsOnly _ = KeywordsOnly();
  // A larger member is refused. The default is the size of physical memory.
  std::optional<Int> max_bytes = none;
};

using Npz = Archive;

// Opens an archive. Of a regular file this reads only the directory. Any other input is copied
// whole, so it need not outlive the call.
Npz load_npz(const Input& file, const LoadNpzOptions& options = {});

}  // namespace weft
