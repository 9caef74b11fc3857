#include "weft/io/npy.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/types/type_table.h"
#include "weft/io/bytes/input.h"
#include "weft/io/bytes/output.h"
#include "weft/io/format/npy_data.h"
#include "weft/io/format/records_image.h"
#include "weft/system/fault.h"

namespace weft {

using detail::OpScope;
namespace io = detail::io;

void save(const Output& file, const ArrayLike& arr) {
  const OpScope scope("save");
  save_sequence(file, Arrays({arr}));
}

Array load(const Input& file, const LoadOptions& options) {
  const OpScope scope("load");
  return io::blaming(io::name_of(file), [&] {
    const auto reader = options.mmap ? io::open_mapped(file) : io::open_reader(file);
    const Array array = io::read_npy_data(*reader, io::read_npy_header(*reader));
    return options.mmap ? array : detail::on_current_device(array);
  });
}

void save_records(const Output& file, const Named& arrays) {
  const OpScope scope("save_records");
  const io::RecordsImage image(arrays);
  io::write_output(file, image.size(), [&](const io::Sink& sink) { image.write(sink); });
}

std::map<std::string, Array> load_records(const Input& file, const LoadOptions& options) {
  const OpScope scope("load_records");
  const Array records = load(file, options);
  const detail::Description& type = detail::describe(records.dtype());
  if (!type.is_record) {
    throw IoError(detail::message("{}: the array is {}, which has no fields; read it with load",
                                  io::name_of(file), records.dtype()));
  }
  std::map<std::string, Array> fields;
  for (const detail::Field& field : type.fields) {
    fields.emplace(field.name, detail::prim::field_of(records, field));
  }
  return fields;
}

void save_sequence(const Output& file, const Arrays& arrays) {
  const OpScope scope("save_sequence");
  std::vector<io::NpyImage> images;
  int64_t size = 0;
  for (const Array& array : arrays.arrays()) {
    size = detail::checked_add(size, images.emplace_back(array, "the array").size());
  }
  io::write_output(file, size, [&](const io::Sink& sink) {
    for (const io::NpyImage& image : images) image.write(sink);
  });
}

std::vector<Array> load_sequence(const Input& file) {
  const OpScope scope("load_sequence");
  return io::blaming(io::name_of(file), [&] {
    const auto reader = io::open_reader(file);
    std::vector<Array> arrays;
    while (const auto header = io::next_npy_header(*reader)) {
      arrays.push_back(detail::on_current_device(io::read_npy_data(*reader, *header)));
    }
    return arrays;
  });
}

}  // namespace weft
