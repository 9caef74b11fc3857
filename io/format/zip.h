#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/system/unicode.h"

// What reading and writing a zip file share. PKWARE's APPNOTE.TXT describes the records.
namespace weft::detail::io {

inline constexpr std::string_view kZipCentralSignature = "PK\1\2";
inline constexpr std::string_view kZip64EndSignature = "PK\6\6";
inline constexpr std::string_view kZip64LocatorSignature = "PK\6\7";

// The fixed part of each record.
inline constexpr int64_t kZipLocalSize = 30;
inline constexpr int64_t kZipCentralSize = 46;
inline constexpr int64_t kZip64EndSize = 56;
inline constexpr int64_t kZip64LocatorSize = 20;
inline constexpr int64_t kZipEndSize = 22;

inline constexpr int64_t kMax16 = 0xFFFF;
// In a field of four bytes, this says that the value is in the ZIP64 extra.
inline constexpr int64_t kMax32 = 0xFFFFFFFF;
inline constexpr uint16_t kZip64ExtraId = 1;

inline constexpr uint16_t kZipEncryptedFlag = 1;
inline constexpr uint16_t kZipUtf8Flag = 0x800;

inline constexpr int64_t kMaxZipMembers = 1 << 24;

enum class ZipMethod : uint16_t { kStored = 0, kDeflated = 8 };

// A member, as the central directory describes it.
struct ZipEntry {
  std::string decoded_name() const { return (flags & kZipUtf8Flag) != 0 ? name : from_cp437(name); }

  std::string name;
  uint16_t flags = 0;
  ZipMethod method = ZipMethod::kStored;
  uint32_t crc = 0;
  int64_t stored_size = 0;
  int64_t size = 0;
  int64_t offset = 0;  // Of the local header.
  int64_t limit = 0;   // For reading: where the next member or the directory starts.
};

}  // namespace weft::detail::io
