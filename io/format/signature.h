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

// The length of a header, which is far below 2^32, and the start of its JSON.
inline bool starts_safetensors(std::string_view start) {
  return start.size() > 8 && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
}

// PyTorch saves a zip that starts with such a member, or in its older format a pickle.
inline bool is_pytorch_member(std::string_view name) { return name.ends_with("/data.pkl"); }
inline bool starts_pytorch_pickle(std::string_view start) {
  return start.starts_with("\x80\x02\x8a\x0a\x6c\xfc");
}

[[noreturn]] inline void refuse_pytorch() {
  fail(
      "this is a PyTorch file, which only Python can read; convert it with: import torch, "
      "safetensors.torch; safetensors.torch.save_file({{k: v.contiguous().clone() for k, v in "
      "torch.load('model.pt').items()}}, 'model.safetensors')");
}

// It takes kLongSignatureSize bytes, which reach past the first name in a zip.
inline constexpr int kLongSignatureSize = 512;
inline void expect_safetensors(std::string_view start) {
  if (starts_safetensors(start)) return;
  const bool is_zip = starts_npz(start);
  if (is_zip ? start.find("/data.pkl") != start.npos : starts_pytorch_pickle(start))
    refuse_pytorch();
  if (start.starts_with("version https://git-lfs"))
    fail("this is a pointer of Git LFS; run git lfs pull");
  fail("not a safetensors file{}", is_zip ? " but a zip, which load_npz may open" : "");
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
