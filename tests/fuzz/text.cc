// Two bytes choose the options, and the rest is a table, which is either read or refused.

#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/table/read.h"
#include "weft/io/table/separator.h"
#include "weft/system/bytes.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

// Zero gives the defaults.
LoadtxtOptions options_for(uint64_t choices) {
  const auto pick = [&]<class T>(T& option, std::initializer_list<std::type_identity_t<T>> others) {
    const size_t choice = choices % (others.size() + 1);
    choices /= others.size() + 1;
    if (choice > 0) option = std::data(others)[choice - 1];
  };
  LoadtxtOptions options;
  pick(options.dtype, {float16, int8, uint64, bool_});
  pick(options.comments, {none, {"//", "%"}});
  pick(options.delimiter, {"", ",", "\t", "-", "\u00a6"});
  pick(options.skiprows, {0, 2});
  pick(options.usecols, {1, {-1, 0, 0}, {2, -2}});
  pick(options.max_rows, {0, 2});
  pick(options.quotechar, {""});
  pick(options.decimal, {".", ","});
  pick(options.filling_values, {array(0), array({1, 0})});
  return options;
}

void read_both_ways(Bytes bytes, const LoadtxtOptions& options) {
  try {
    read_table(bytes, options);
  } catch (const IoError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  // That worked on a copy with room to spare, in which reading past the end would go unseen.
  try {
    parse_text(as_text(bytes), options);
  } catch (const Fault&) {  // NOLINT(bugprone-empty-catch): likewise.
  }
}

}  // namespace
}  // namespace weft::detail::io

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace io = weft::detail::io;
  constexpr int kChoiceBytes = 2;
  if (size < kChoiceBytes) return -1;
  const io::Bytes bytes = std::as_bytes(std::span(data, size));
  io::read_both_ways(bytes.subspan(kChoiceBytes),
                     io::options_for(io::integer_at(io::as_text(bytes), 0, kChoiceBytes)));
  return 0;
}
