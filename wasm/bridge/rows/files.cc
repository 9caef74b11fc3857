// npy and npz, to and from bytes.

#include <cstdint>

#include "weft/io/npy.h"
#include "weft/io/npz.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/host.h"
#include "weft/wasm/bridge/records.h"

namespace weft::detail::registry {
namespace {

using Contents = OneOf<kRecord>;

// A Uint8Array arrives as an array that is already in C order.
Input input_of(const ArrayLike& bytes) { return bytes_of(*bytes.if_array()); }

Members members_in(const Contents& contents) {
  if (contents.names().empty()) return read<Arrays>(contents);
  return read<Named>(contents);
}

void deliver_written(auto write) {
  std::vector<std::byte> bytes;
  write(bytes);
  host::deliver(bytes.data(), bytes.size());
}

constexpr auto kLoadNpz = [](const ArrayLike& bytes, OptionalInt max_bytes) {
  // The heap grows, so its present size is no limit.
  return hand_over(load_npz(input_of(bytes), {.max_bytes = max_bytes.value_or(PTRDIFF_MAX)}));
};

constexpr auto kKeys = [](Handle<Npz> file) -> OneOf<kList> {
  const std::vector<std::string> keys = file->value.keys();
  return {Value::list({keys.begin(), keys.end()})};
};

const Rows kRows([] {
  add_row("js.save",
          [](const ArrayLike& arr) { deliver_written([&](auto& to) { save(to, arr); }); }, {"arr"});
  add_row("js.savez",
          [](const Contents& contents) {
            deliver_written([&](auto& to) { savez(to, members_in(contents)); });
          },
          {"arrays"});
  add_row("js.savez_compressed",
          [](const Contents& contents) {
            deliver_written([&](auto& to) { savez_compressed(to, members_in(contents)); });
          },
          {"arrays"});
  add_row("js.load", [](const ArrayLike& bytes) { return load(input_of(bytes)); }, {"bytes"});
  add_row("js.load_npz", kLoadNpz, {"bytes", {"max_bytes", none}});
  add_row("js.npz.keys", kKeys, {"file"});
  add_row("js.npz.has",
          [](Handle<Npz> file, std::string_view key) { return file->value.contains(key); },
          {"file", "key"});
  add_row("js.npz.get", [](Handle<Npz> file, std::string_view key) { return file->value[key]; },
          {"file", "key"});
});

}  // namespace
}  // namespace weft::detail::registry
