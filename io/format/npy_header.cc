#include "weft/io/format/npy_header.h"

#include <algorithm>
#include <array>

#include "weft/io/format/literal.h"
#include "weft/io/format/signature.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

using Kind = Literal::Kind;

constexpr int64_t kMaxHeaderSize = 16 << 20;
constexpr int kVersionedSize = kSignatureSize + 2;
constexpr size_t kAlignment = 64;
constexpr size_t kGrowthDigits = 21;  // NumPy leaves room to append along the first axis.

constexpr int length_width(int major_version) { return major_version == 1 ? 2 : 4; }

// The values of 'descr', 'fortran_order' and 'shape'.
std::array<const Literal*, 3> entries_of(const Literal& dict) {
  constexpr std::array<std::string_view, 3> kKeys = {"descr", "fortran_order", "shape"};
  if (dict.kind() != Kind::kDict) fail("the header is not a dict: {}", escape(dict.source()));
  std::array<const Literal*, 3> values = {};
  for (auto item = dict.begin(); item != dict.end(); ++item) {
    const Literal& key = *item;
    const std::string name = key.kind() == Kind::kString ? key.string() : "";
    const size_t slot = std::ranges::find(kKeys, name) - kKeys.begin();
    if (slot == kKeys.size() || values[slot] != nullptr) {
      fail("the header has an extra key {}", escape(key.source()));
    }
    values[slot] = &*++item;
  }
  for (size_t i = 0; i < kKeys.size(); ++i) {
    if (values[i] == nullptr) fail("the header lacks the key '{}'", kKeys[i]);
  }
  return values;
}

NpyHeader parse_header(std::string_view text) {
  const LiteralTree tree(text);
  const auto [type, order, shape] = entries_of(tree.root());
  if (order->kind() != Kind::kBool) {
    fail("fortran_order is {}, not True or False", escape(order->source()));
  }
  Descr descr = Descr::parse(*type);
  const int64_t itemsize = descr.type.itemsize;
  return {std::move(descr), order->boolean(), parse_shape(*shape, itemsize)};
}

void check_header_size(int64_t size) {
  if (size > kMaxHeaderSize) {
    fail("the header has {} bytes, and the limit is {}", size, kMaxHeaderSize);
  }
}

std::string padded(std::string text, int major) {
  const size_t unpadded = kVersionedSize + length_width(major) + text.size() + 1;
  return text.append(kAlignment - unpadded % kAlignment, ' ') + '\n';
}

// The lowest version that can hold `text`, and the header in that version.
std::pair<int, std::string> encode(const std::string& text) {
  constexpr size_t kLongestInVersion1 = 0xFFFF;
  const std::optional<std::string> latin1 = to_latin1(text);
  if (!latin1) return {3, padded(text, 3)};
  const int major = padded(*latin1, 1).size() <= kLongestInVersion1 ? 1 : 2;
  return {major, padded(*latin1, major)};
}

}  // namespace

std::string format_npy_header(const Description& type, const Shape& shape) {
  std::string text =
      message("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", source_of(type), shape);
  if (!shape.empty()) text.append(kGrowthDigits - std::to_string(shape[0]).size(), ' ');
  const auto [major, encoded] = encode(text);
  // Only records can pass a limit, and the reader knows them all.
  if (type.is_record) {
    try {
      check_header_size(std::ssize(encoded));
      parse_header(text);
    } catch (const Fault& fault) {
      throw ValueError(fault.what());
    }
  }
  std::string header(kNpySignature);
  put_integer(header, 2, major);
  put_integer(header, length_width(major), encoded.size());
  return header + encoded;
}

std::optional<NpyHeader> next_npy_header(Reader& reader) {
  const std::string start = reader.read_up_to(kVersionedSize);
  if (start.empty()) return std::nullopt;
  expect_npy(std::string_view(start).substr(0, kSignatureSize));
  if (start.size() < kVersionedSize) {
    fail("the signature is short: {} bytes expected, {} present", kVersionedSize, start.size());
  }
  const int major = static_cast<uint8_t>(start[kSignatureSize]);
  const int minor = static_cast<uint8_t>(start[kSignatureSize + 1]);
  if (major < 1 || major > 3 || minor != 0) fail("unknown .npy version {}.{}", major, minor);

  const int width = length_width(major);
  const int64_t size = integer_at(reader.read_exactly(width, "header length"), 0, width);
  check_header_size(size);
  std::string text = reader.read_exactly(size, "header");
  if (major < 3) text = from_latin1(text);
  if (!is_utf8(text)) fail("the header is not UTF-8");
  return parse_header(text);
}

NpyHeader read_npy_header(Reader& reader) {
  std::optional<NpyHeader> header = next_npy_header(reader);
  if (!header) fail("not .npy data: it is empty");
  return *std::move(header);
}

}  // namespace weft::detail::io
