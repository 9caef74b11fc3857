#pragma once

#include <string_view>

#include "weft/system/fault.h"

// A file's format is told by its first bytes, never by its name.
namespace weft::detail::io {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";
inline constexpr std::string_view kZipLocalSignature = "PK\3\4";
inline constexpr std::string_view kZipEndSignature = "PK\5\6";
inline constexpr int kSignatureSize = kNpySignature.size();

inline bool starts_npz(std::string_view start) {
  return start.starts_with(kZipLocalSignature) || start.starts_with(kZipEndSignature);
}

// These take the first kSignatureSize bytes, or all of a shorter file.

inline void expect_npy(std::string_view start) {
  if (starts_npz(start)) fail("not .npy data but an .npz archive, which load_npz opens");
  if (!kNpySignature.starts_with(start)) fail("not .npy data");
}

inline void expect_npz(std::string_view start) {
  if (start == kNpySignature) fail("not an .npz archive but .npy data, which load reads");
  if (!starts_npz(start)) fail("not an .npz archive{}", start.empty() ? ": it is empty" : "");
}

}  // namespace weft::detail::io
