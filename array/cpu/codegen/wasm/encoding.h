#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

// WebAssembly's binary format, as far as the printer needs it.
namespace weft::detail::cpu::codegen::wasm {

enum Code : uint8_t {
  kBlock = 0x02,
  kLoop = 0x03,
  kIf = 0x04,
  kEnd = 0x0b,
  kBranch = 0x0c,
  kBranchIf = 0x0d,
  kReturn = 0x0f,
  kCallIndirect = 0x11,
  kLocalGet = 0x20,
  kLocalSet = 0x21,
  kLoadI32 = 0x28,
  kNoResult = 0x40,
  kConstI32 = 0x41,
  kIsZero = 0x45,
  kLessI32 = 0x48,
  kFunctionType = 0x60,
  kAddI32 = 0x6a,
  kSubtractI32 = 0x6b,
  kMultiplyI32 = 0x6c,
  kFunctionReference = 0x70,
  kV128 = 0x7b,
  kI32 = 0x7f,
  kWrapI64 = 0xa7,
  kExtendI32 = 0xac,
  kVectorPrefix = 0xfd,
};

// These follow kVectorPrefix. One that ends in 8 is followed by its forms for 16, 32 and 64 bits.
enum VectorCode : uint8_t {
  kLoad = 0,
  kLoadSplat8 = 7,
  kStore = 11,
  kConst = 12,
  kShuffle = 13,
  kSplatI32 = 17,
  kSplatI64 = 18,
  kExtractI32 = 27,
  kExtractI64 = 29,
  kAnyTrue = 83,
  kLoadLane8 = 84,
  kStoreLane8 = 88,
  kLoadZero32 = 92,
  kLoadZero64 = 93,
  kDemoteF64 = 94,
  kPromoteF32 = 95,
  kExtendSigned8 = 135,
  kExtendUnsigned8 = 137,
  kExtendSigned16 = 167,
  kExtendUnsigned16 = 169,
  kExtendSigned32 = 199,
  kTruncateF32 = 248,
  kConvertToF32 = 250,
  kTruncateF64 = 252,
  kConvertToF64 = 254,
};

class Bytes {
 public:
  Bytes& add(std::initializer_list<uint8_t> more) {
    bytes_.insert(bytes_.end(), more);
    return *this;
  }

  // In signed LEB128, which for a number that is not negative is also valid as unsigned.
  Bytes& number(int64_t value) {
    for (; value < -64 || value >= 64; value >>= 7) bytes_.push_back(0x80 | (value & 0x7f));
    bytes_.push_back(value & 0x7f);
    return *this;
  }

  Bytes& vector_op(int code) { return add({kVectorPrefix}).number(code); }

  // These two write the length first.
  Bytes& name(std::string_view text) { return sized(text); }
  Bytes& part(const Bytes& inner) { return sized(inner.bytes_); }

  std::vector<uint8_t> take() { return std::move(bytes_); }

 private:
  template <class Range>
  Bytes& sized(const Range& range) {
    number(std::ssize(range));
    bytes_.insert(bytes_.end(), range.begin(), range.end());
    return *this;
  }

  std::vector<uint8_t> bytes_;
};

}  // namespace weft::detail::cpu::codegen::wasm
