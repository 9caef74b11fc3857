#include "weft/array/core/type_table.h"

#include <deque>
#include <mutex>
#include <unordered_map>

#include "weft/array/core/message.h"
#include "weft/array/core/process_mutex.h"

namespace weft::detail {
namespace {

constexpr int64_t kMaxTableBytes = 256 << 20;

// NumPy's `str` of a dtype, except that a record's fields are spelled as in a file.
std::string name_of(const Description& type) {
  for (const TypeInfo& number : kTypes) {
    if (number.kind == type.kind && number.itemsize == type.itemsize) {
      return std::string(number.name);
    }
  }
  if (type.is_record) return source_of(type);
  if (type.kind == 'c') return message("complex{}", 8 * type.itemsize);
  std::string code = code_of(type);
  if (type.kind == 'M') code.replace(0, 3, "datetime64");
  if (type.kind == 'm') code.replace(0, 3, "timedelta64");
  return code;
}

int64_t bytes_in_fields(const Description& type) {
  int64_t bytes = 0;
  for (const Field& field : type.fields) {
    bytes += int64_t{sizeof field} + field.shape.size() * int64.itemsize();
    bytes += bytes_in_fields(field.type);
  }
  return bytes;
}

}  // namespace

class TypeTable {
 public:
  struct Entry {
    std::string name;
    Description type;
  };

  // Entries never move or change, so they can be read without the lock.
  static const Entry& entry(DType dtype) {
    const std::lock_guard lock(process_mutex<TypeTable>());
    return instance().entries_[dtype.index_];
  }

  static DType find_or_add(Entry entry) {
    const std::lock_guard lock(process_mutex<TypeTable>());
    TypeTable& table = instance();
    const auto known = table.by_name_.find(entry.name);
    return known != table.by_name_.end() ? known->second : table.add(std::move(entry));
  }

 private:
  static_assert(kMaxTableBytes / sizeof(Entry) < 1 << 24, "an index must fit a DType");

  TypeTable() {
    for (const auto& [name, kind, itemsize] : kTypes) add({std::string(name), {kind, itemsize}});
  }

  static TypeTable& instance() {
    static auto* const table = new TypeTable;
    return *table;
  }

  DType add(Entry entry) {
    // A field's name is held twice: by the field, and in the name of the whole.
    const int64_t bytes =
        2 * (int64_t{sizeof entry} + std::ssize(entry.name)) + bytes_in_fields(entry.type);
    if (bytes > kMaxTableBytes - bytes_) {
      throw MemoryError(message(
          "a new dtype needs {} bytes, but the process's {} take up {}, and the limit is {}", bytes,
          entries_.size(), bytes_, kMaxTableBytes));
    }
    const DType dtype(entries_.size(), entry.type.kind, static_cast<int32_t>(entry.type.itemsize));
    by_name_.emplace(entries_.emplace_back(std::move(entry)).name, dtype);
    bytes_ += bytes;
    return dtype;
  }

  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, DType> by_name_;
  int64_t bytes_ = 0;
};

DType intern(const Description& type) { return TypeTable::find_or_add({name_of(type), type}); }

const Description& describe(DType dtype) { return TypeTable::entry(dtype).type; }

}  // namespace weft::detail

std::string_view weft::DType::look_up_name() const { return detail::TypeTable::entry(*this).name; }
