#include "weft/array/types/type_table.h"

#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "weft/array/base/process_mutex.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

constexpr int64_t kBytesBetweenSweeps = 128 << 20;
constexpr size_t kMaxTypes = 1 << 24;  // As many as a DType can number.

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

// Records are evicted by the clock algorithm: a sweep drops those unused since the sweep before.
class TypeTable {
 public:
  static TypeRef find(DType dtype) {
    const std::lock_guard lock(process_mutex<TypeTable>());
    return instance().use(dtype.index_);
  }

  static TypeRef find_or_add(std::string name, const Description& type) {
    const std::lock_guard lock(process_mutex<TypeTable>());
    return instance().intern(std::move(name), type);
  }

 private:
  struct Slot {
    TypeRef entry;  // Null once it has been dropped.
    bool used = false;
  };

  TypeTable() {
    for (const auto& [name, kind, itemsize] : kTypes) intern(std::string(name), {kind, itemsize});
    for (const DType dtype : {complex64, complex128}) {
      const Description type = {dtype.kind(), dtype.itemsize()};
      intern(name_of(type), type);
    }
  }

  static TypeTable& instance() {
    static auto* const table = new TypeTable;
    return *table;
  }

  TypeRef use(uint32_t index) {
    slots_[index].used = true;
    return slots_[index].entry;
  }

  TypeRef intern(std::string name, const Description& type) {
    const uint32_t index = index_for(name, type.itemsize);
    if (slots_[index].entry) return use(index);
    // A field's name is held twice: by the field, and in the name of the whole.
    const int64_t bytes = int64_t{sizeof(TypeEntry)} + 2 * std::ssize(name) + bytes_in_fields(type);
    if (type.is_record) bytes_since_sweep_ += bytes;
    if (bytes_since_sweep_ > kBytesBetweenSweeps) sweep();
    const DType dtype(index, type.kind, static_cast<int32_t>(type.itemsize));
    slots_[index].entry = std::make_shared<TypeEntry>(TypeEntry{dtype, std::move(name), type});
    return use(index);
  }

  // The slot that has or had this type, or else a new one. A dropped name is known by its hash.
  uint32_t index_for(const std::string& name, int64_t itemsize) {
    const std::pair key(std::hash<std::string>()(name), itemsize);
    const auto [first, end] = indices_.equal_range(key);
    std::optional<uint32_t> vacant;
    for (auto match = first; match != end; ++match) {
      const TypeRef& entry = slots_[match->second].entry;
      if (!entry) vacant = match->second;
      if (entry && entry->name == name) return match->second;
    }
    if (vacant) return *vacant;
    if (slots_.size() == kMaxTypes) {
      throw MemoryError(message("a process can have {} distinct dtypes", kMaxTypes));
    }
    slots_.emplace_back();
    return indices_.emplace(key, slots_.size() - 1)->second;
  }

  void sweep() {
    for (auto& [entry, used] : slots_) {
      if (!entry || !entry->type.is_record) continue;
      const bool held = entry.use_count() > 1;
      if (!held && !used) entry.reset();
      used = held;
    }
    bytes_since_sweep_ = 0;
  }

  std::vector<Slot> slots_;
  std::multimap<std::pair<size_t, int64_t>, uint32_t> indices_;
  int64_t bytes_since_sweep_ = 0;
};

TypeRef intern(const Description& type) { return TypeTable::find_or_add(name_of(type), type); }

TypeRef entry_of(DType dtype) {
  if (TypeRef entry = TypeTable::find(dtype)) return entry;
  throw DTypeError(
      "the fields of this record dtype are no longer known, since no array has had it for a long "
      "time; keep an array of it, or load one again");
}

}  // namespace weft::detail

std::string_view weft::DType::look_up_name() const { return detail::entry_of(*this)->name; }
