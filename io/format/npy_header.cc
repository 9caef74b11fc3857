#include "weft/io/format/npy_header.h"

#include <algorithm>
#include <array>

#include "weft/io/bytes/fault.h"
#include "weft/io/bytes/unicode.h"
#include "weft/io/format/literal.h"
#include "weft/io/format/signature.h"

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

Shape parse_shape(const Literal& tuple, int64_t itemsize) {
  const auto refuse = [&](std::string_view reason) {
    fail("the shape {} {}", escape(tuple.source()), reason);
  };
  if (tuple.kind() != Kind::kTuple) refuse("is not a tuple");
  int64_t rank = 0;
  for (auto item = tuple.begin(); item != tuple.end(); ++item) ++rank;
  if (rank > kMaxRank) fail("the shape has {} axes, and the limit is {}", rank, kMaxRank);

  Shape shape;
  int64_t bytes = itemsize;
  for (const Literal& item : tuple) {
    if (item.kind() != Kind::kInteger) refuse("has an extent that is not an integer");
    const std::optional<int64_t> extent = item.integer();
    if (extent && *extent < 0) refuse("has a negative extent");
    if (!extent || __builtin_mul_overflow(bytes, std::max<int64_t>(*extent, 1), &bytes)) {
      refuse("is too big: its bytes do not fit 63 bits");
    }
    shape.push_back(*extent);
  }
  return shape;
}

NpyHeader parse_header(std::string_view text) {
  const LiteralTree tree(text);
  const auto [type, order, shape] = entries_of(tree.root());
  if (order->kind() != Kind::kBool) {
    fail("fortran_order is {}, not True or False", escape(order->source()));
  }
  const Descr descr = Descr::parse(*type);
  return {descr, order->boolean(), parse_shape(*shape, descr.dtype.itemsize())};
}

}  // namespace

// Version 1 holds every header of a numeric dtype.
std::string format_npy_header(std::string_view descr, const Shape& shape) {
  constexpr int kMajor = 1;
  std::string text =
      message("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", descr, shape);
  if (!shape.empty()) text.append(kGrowthDigits - std::to_string(shape[0]).size(), ' ');
  const size_t unpadded = kVersionedSize + length_width(kMajor) + text.size() + 1;
  text.append(kAlignment - unpadded % kAlignment, ' ') += '\n';

  std::string header(kNpySignature);
  put_integer(header, 2, kMajor);
  put_integer(header, length_width(kMajor), text.size());
  return header + text;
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
  if (size > kMaxHeaderSize) {
    fail("the header has {} bytes, and the limit is {}", size, kMaxHeaderSize);
  }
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
