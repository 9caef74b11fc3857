#include "weft/io/npz.h"

#include <memory>
#include <string>
#include <vector>

#include "weft/array/base/op_scope.h"
#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/bytes/output.h"
#include "weft/io/directory.h"
#include "weft/io/format/npy_data.h"
#include "weft/io/format/npz_image.h"
#include "weft/io/format/signature.h"
#include "weft/io/format/zip_directory.h"
#include "weft/io/format/zip_member.h"
#include "weft/system/fault.h"

namespace weft {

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

Array read_member(const io::Storage& storage, const io::ZipEntry& entry, int64_t max_bytes) {
  const auto reader = io::open_zip_member(storage, entry, max_bytes);
  const io::NpyHeader header = io::read_npy_header(*reader);
  reader->require(header.data_size(), "data");
  if (reader->remaining() != header.data_size()) {
    io::fail("the data is too long: {} bytes expected, {} present", header.data_size(),
             *reader->remaining());
  }
  return io::read_npy_data(*reader, header);
}

}  // namespace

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
  return io::blaming(io::name_of(file), [&] {
    const std::shared_ptr<const io::Storage> storage =
        io::open_storage(file, io::kSignatureSize, io::expect_npz);
    std::vector<io::ZipEntry> entries = io::read_zip_directory(*storage);
    std::vector<std::string> keys;
    keys.reserve(entries.size());
    for (const io::ZipEntry& entry : entries) keys.push_back(key_of(entry));
    if (!keys.empty() && io::is_pytorch_member(entries[0].decoded_name())) io::refuse_pytorch();
    auto read = [storage, entries = std::move(entries), max_bytes](size_t position) {
      return read_member(*storage, entries[position], max_bytes);
    };
    return io::Directory::open(io::name_of(file), std::move(keys), std::move(read));
  });
}

}  // namespace weft
