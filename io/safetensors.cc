#include "weft/io/safetensors.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "weft/array/base/op_scope.h"
#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/bytes/output.h"
#include "weft/io/directory.h"
#include "weft/io/format/keys.h"
#include "weft/io/format/npy_data.h"
#include "weft/io/format/safetensors_header.h"
#include "weft/io/format/signature.h"

namespace weft {

namespace io = detail::io;

namespace {

Array read_tensor(const io::Storage& storage, int64_t start, const io::Tensor& tensor, bool maps,
                  int64_t max_bytes) {
  if (!tensor.dtype) io::fail("weft has no dtype for {}", tensor.code);
  // A bool is any byte but zero.
  const DType stored = tensor.dtype == bool_ ? uint8 : *tensor.dtype;
  const int64_t offset = start + tensor.begin;
  const auto elements = [&] {
    if (maps && tensor.bytes() > 0 && offset % stored.itemsize() == 0) {
      const std::shared_ptr<std::byte> data = storage.map(offset, tensor.bytes());
      return io::adopt_array(data.get(), tensor.shape, stored, data);
    }
    if (tensor.bytes() > max_bytes) {
      io::fail("it has {} bytes, and max_bytes is {}", tensor.bytes(), max_bytes);
    }
    return io::RangeReader(storage, offset, start + tensor.end).read_array(tensor.shape, stored);
  }();
  return stored == tensor.dtype ? elements.array : elements.array != 0;
}

}  // namespace

void save_safetensors(const Output& file, const Named& arrays,
                      const SaveSafetensorsOptions& options) {
  const detail::OpScope scope("save_safetensors");
  std::vector<std::pair<std::string, Array>> entries;
  for (const NamedArray* entry : io::sorted_by_key(arrays)) {
    entries.emplace_back(entry->key, entry->value.array());
  }
  // Wide elements come first, so that all are aligned.
  std::ranges::stable_sort(entries, std::greater(),
                           [](const auto& entry) { return entry.second.dtype().itemsize(); });
  io::SafetensorsHeader header = {.metadata = options.metadata};
  for (const auto& [key, array] : entries) header.append(key, array.dtype(), array.shape());
  const std::string start = io::format_safetensors_header(header);
  for (const auto& [key, array] : entries) eval(array);
  io::write_output(file, std::ssize(start) + header.data_size(), [&](const io::Sink& sink) {
    sink(io::as_bytes(start));
    for (const auto& [key, array] : entries) io::write_elements(array, sink);
  });
}

Safetensors load_safetensors(const Input& file, const LoadSafetensorsOptions& options) {
  const detail::OpScope scope("load_safetensors");
  const int64_t max_bytes = io::byte_limit(options.max_bytes);
  return io::blaming(io::name_of(file), [&] {
    const std::shared_ptr<const io::Storage> storage =
        io::open_storage(file, io::kLongSignatureSize, io::expect_safetensors);
    if (options.mmap && !storage->map(0, 0)) io::refuse_to_map(file);
    io::RangeReader reader(*storage, 0, storage->size());
    auto [tensors, metadata] = io::read_safetensors_header(reader);
    std::vector<std::string> keys;
    keys.reserve(tensors.size());
    for (const io::Tensor& tensor : tensors) keys.push_back(tensor.key);
    auto read = [storage, start = storage->size() - *reader.remaining(),
                 tensors = std::move(tensors), maps = options.mmap, max_bytes](size_t position) {
      return read_tensor(*storage, start, tensors[position], maps, max_bytes);
    };
    return Safetensors(io::Directory::open(io::name_of(file), std::move(keys), std::move(read)),
                       std::move(metadata));
  });
}

}  // namespace weft
