#include "weft/io/table/source.h"

#include <algorithm>
#include <memory>

#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/codec/deflate.h"
#include "weft/io/format/signature.h"
#include "weft/io/table/cells.h"
#include "weft/io/table/separator.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

constexpr int64_t kFirstStep = 64 << 10;

constexpr std::string_view kGzipSignature = "\x1f\x8b";
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr std::string_view kOldWorkbookSignature = "\xd0\xcf\x11\xe0";

void expect_text(std::string_view start) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    fail("the text is UTF-16; {}", kExportAdvice);
  }
  if (starts_npz(start) || start.starts_with(kOldWorkbookSignature)) {
    fail("not text but a workbook or an archive; {}", kExportAdvice);
  }
  if (start.starts_with(kNpySignature)) fail("not text but .npy data, which load reads");
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
}

Unwritten read_stored(Reader& reader, int64_t max_bytes, const LoadtxtOptions& options) {
  const auto spool = std::make_shared<Spool>();
  spool->fill(reader, kSignatureSize);
  expect_text(as_text(spool->bytes()));
  const bool is_gzip = as_text(spool->bytes()).starts_with(kGzipSignature);
  const int64_t limit = is_gzip ? byte_limit(none) : max_bytes;

  for (int64_t size = kFirstStep; options.max_rows && !is_gzip && spool->size() < limit;
       size *= 2) {
    spool->fill(reader, std::min(size, limit));
    const std::string_view text = as_text(spool->bytes());
    const std::string_view lines = text.substr(0, text.find_last_of("\r\n") + 1);
    if (count_lines(lines) > *options.max_rows &&
        std::ranges::all_of(possible_layouts(without_mark(lines), options),
                            &TableLayout::is_complete)) {
      return adopt_array(spool->bytes().data(), {std::ssize(lines)}, uint8, spool);
    }
    if (spool->size() < size) break;
  }
  if (const std::optional<int64_t> remaining = reader.remaining()) {
    const int64_t size = spool->size() + *remaining;
    if (size > limit) fail("the text has {} bytes, and max_bytes is {}", size, max_bytes);
    Unwritten all = allocate_bytes(size);
    std::ranges::copy(spool->bytes(), all.bytes.begin());
    reader.read(all.bytes.subspan(spool->size()));
    return all;
  }
  spool->fill(reader, std::min(limit, INT64_MAX - 1) + 1);
  if (spool->size() > limit) {
    fail("the text has at least {} bytes, and max_bytes is {}", spool->size(), max_bytes);
  }
  return adopt_array(spool->bytes().data(), {spool->size()}, uint8, spool);
}

// What the last member says that it holds, modulo 2^32: usually the size of the whole text.
int64_t declared_size(std::string_view gzip, int64_t max_bytes) {
  constexpr size_t kSmallestMember = 20;
  if (gzip.size() < kSmallestMember) fail("the gzip data is cut short at {} bytes", gzip.size());
  const auto size = static_cast<int64_t>(integer_at(gzip, gzip.size() - 4, 4));
  if (size > kMaxInflation * std::ssize(gzip)) {
    fail("the gzip data is cut short or damaged: it declares {} bytes, over {} times its own {}",
         size, kMaxInflation, gzip.size());
  }
  if (size > max_bytes) {
    fail("the gzip data declares {} bytes, and max_bytes is {}", size, max_bytes);
  }
  return size;
}

SourceText gunzip(Bytes gzip, int64_t max_bytes) {
  Unwritten room = allocate_bytes(declared_size(as_text(gzip), max_bytes));
  size_t filled = 0;
  // Tape blocks may pad the last member with zeros.
  while (as_text(gzip).find_first_not_of('\0') != std::string_view::npos) {
    const GzipMember member = inflate_gzip_member(gzip, room.bytes.subspan(filled));
    if (member.outcome == Inflated::kCorrupt) fail("the gzip data is cut short or damaged");
    if (member.outcome == Inflated::kTooLong) {
      const int64_t size = std::ssize(room.bytes);
      if (size == max_bytes) fail("the text has over {0} bytes, and max_bytes is {0}", max_bytes);
      Unwritten larger = allocate_bytes(std::min(2 * size + kFirstStep, max_bytes));
      std::ranges::copy(room.bytes.first(filled), larger.bytes.begin());
      room = std::move(larger);
      continue;
    }
    gzip = gzip.subspan(member.stored_size);
    filled += member.size;
  }
  return {room.array, as_text(room.bytes.first(filled))};
}

}  // namespace

SourceText read_text(const Input& input, const LoadtxtOptions& options) {
  const int64_t max_bytes = byte_limit(options.max_bytes);
  const Unwritten stored = read_stored(*open_reader(input), max_bytes, options);
  SourceText source = {stored.array, as_text(stored.bytes)};
  if (source.text.starts_with(kGzipSignature)) {
    source = gunzip(stored.bytes, max_bytes);
    expect_text(source.text);
  }
  source.text = without_mark(source.text);
  return source;
}

}  // namespace weft::detail::io
