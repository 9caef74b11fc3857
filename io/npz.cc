#include "weft/io/npz.h"

#include <algorithm>
#include <unordered_map>

#include "weft/array/base/op_scope.h"
#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/bytes/output.h"
#include "weft/io/format/npy_data.h"
#include "weft/io/format/npz_image.h"
#include "weft/io/format/signature.h"
#include "weft/io/format/zip_directory.h"
#include "weft/io/format/zip_member.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft {

using detail::message;
using detail::OpScope;
namespace io = detail::io;

namespace {

void write_archive(const Output& file, const Members& members, io::ZipMethod method) {
  const io::NpzImage image(detail::named_arrays_of(members), method);
  io::write_output(file, image.expected_size(), [&](const io::Sink& sink) { image.write(sink); });
}

std::string key_of(const io::ZipEntry& entry) {
  std::string key = entry.decoded_name();
  if (key.ends_with(io::kMemberSuffix)) key.resize(key.size() - io::kMemberSuffix.size());
  return key;
}

std::string first_keys(const std::vector<std::string>& keys) {
  constexpr size_t kShown = 8;
  if (keys.empty()) return "none";
  std::string list = io::quote(keys[0]);
  for (size_t i = 1; i < std::min(keys.size(), kShown); ++i) list += ", " + io::quote(keys[i]);
  return keys.size() > kShown ? message("{} and {} more", list, keys.size() - kShown) : list;
}

}  // namespace

struct Npz::Contents {
  Contents(const Input& file, int64_t max_bytes)
      : name(io::name_of(file)),
        max_bytes(max_bytes),
        storage(io::open_storage(file, io::kSignatureSize, io::expect_npz)),
        entries(io::read_zip_directory(*storage)) {
    for (const io::ZipEntry& entry : entries) keys.push_back(key_of(entry));
    for (const std::string& key : keys) {
      if (!positions.emplace(key, positions.size()).second) {
        io::fail("the key {} is a duplicate", io::quote(key));
      }
    }
  }

  Array read(size_t position) const {
    return io::blaming(message("{}, key {}", name, io::quote(keys[position])), [&] {
      const auto reader = io::open_zip_member(*storage, entries[position], max_bytes);
      const io::NpyHeader header = io::read_npy_header(*reader);
      reader->require(header.data_size(), "data");
      if (reader->remaining() != header.data_size()) {
        io::fail("the data is too long: {} bytes expected, {} present", header.data_size(),
                 *reader->remaining());
      }
      return detail::on_current_device(io::read_npy_data(*reader, header));
    });
  }

  std::string name;
  int64_t max_bytes;
  std::unique_ptr<io::Storage> storage;
  std::vector<io::ZipEntry> entries;
  std::vector<std::string> keys;
  std::unordered_map<std::string_view, size_t> positions;
};

void savez(const Output& file, const Members& members) {
  const OpScope scope("savez");
  write_archive(file, members, io::ZipMethod::kStored);
}

void savez_compressed(const Output& file, const Members& members) {
  const OpScope scope("savez_compressed");
  write_archive(file, members, io::ZipMethod::kDeflated);
}

Npz load_npz(const Input& file, const LoadNpzOptions& options) {
  const OpScope scope("load_npz");
  const int64_t max_bytes = io::byte_limit(options.max_bytes);
  return io::blaming(io::name_of(file),
                     [&] { return Npz(std::make_shared<Npz::Contents>(file, max_bytes)); });
}

std::vector<std::string> Npz::keys() const { return contents_->keys; }

size_t Npz::size() const { return contents_->keys.size(); }

bool Npz::contains(std::string_view key) const { return contents_->positions.contains(key); }

Array Npz::operator[](std::string_view key) const {
  const OpScope scope("load_npz");
  const auto found = contents_->positions.find(key);
  if (found == contents_->positions.end()) {
    throw IoError(message("{}: there is no key {}; the archive has {}", contents_->name,
                          io::quote(key), first_keys(contents_->keys)));
  }
  return contents_->read(found->second);
}

Npz::Iterator Npz::begin() const { return {contents_, 0}; }

Npz::Iterator Npz::end() const { return {contents_, size()}; }

Npz::Iterator::value_type Npz::Iterator::operator*() const {
  const OpScope scope("load_npz");
  return {contents_->keys[position_], contents_->read(position_)};
}

}  // namespace weft
