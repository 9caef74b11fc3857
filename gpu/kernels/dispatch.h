#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/kernels/elements.h"
#include "weft/gpu/runtime/command_list.h"

namespace weft::detail::gpu {

// A u32 that the host passes to one dispatch. In the shader it converts to its Value.
class Parameter {
 public:
  explicit Parameter(int word) : word_(word) {}

  Value get() const { return parameter(word_); }
  operator Value() const { return get(); }

 private:
  int word_;
};

// A list of them, whose length does not shape the shader.
class Table {
 public:
  explicit Table(Parameter start) : start_(start) {}

  Value operator[](Value index) const { return parameter(start_ + index); }

 private:
  Parameter start_;
};

// One run of one shader, for a command list. A kernel first declares all that the shader will use,
// and then gives the code that writes it:
//
//   Dispatch dispatch(list, "fill");
//   const Parameter count = dispatch.count(n);
//   const Elements out = dispatch.output(buffer, dtype);
//   dispatch.run(dispatch.groups_for(n), [&] {
//     when(dispatch.worker() < count, [&] { out.store(dispatch.worker(), 0); });
//   });
//
// The declarations make up the shader's key, and the code runs only if that is new. So it must not
// depend on anything of the host's but what they returned and the device's capabilities.
class Dispatch {
 public:
  Dispatch(CommandList& list, std::string_view name);
  Dispatch(const Dispatch&) = delete;

  const Capabilities& capabilities() const { return list_.capabilities(); }

  // The threads of each group, and the groups that give `workers` of them.
  int threads() const { return capabilities().threads; }
  int64_t groups_for(int64_t workers) const { return ceil_divide(workers, threads()); }
  // In the shader: the number of the thread among all.
  Value worker() const { return group() * threads() + thread(); }

  // Something small that shapes the shader. A size should only where it is unrolled.
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  T option(T value) {
    key_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return value;
  }
  DType option(DType dtype) { return DType(option(type_id(dtype))); }

  // The low 32 bits, so that a negative stride still adds up to the right place.
  Parameter word(int64_t value);
  // A ValueError unless it is below 2^31, so that indices cannot wrap.
  Parameter count(int64_t value);
  static void check_count(int64_t value);
  Table table(std::span<const int64_t> words);

  // A buffer's elements, in which place 0 is its element `first`. An output can be read too.
  // Outputs that are bound, with all checks counted as one, must leave a binding for the inputs.
  Elements input(int buffer, DType dtype, int64_t first = 0);
  Elements output(int buffer, DType dtype, int64_t first = 0);

  // Returns a function for the shader, which passes an i64 in the range through. It gives the
  // low end in place of any other, and reports that if it `counts`.
  using Check = std::function<Value(Value value, Value counts)>;
  Check check_range(const std::shared_ptr<const RangeCheck>& check);

  // Declares arithmetic, in multiply-adds, that all the groups share evenly. More than the device's
  // `most_work` runs as several batches, each of some of the groups.
  void add_work(double work) { work_ += work; }
  // For a kernel that knows better than its parts.
  void set_work(double work) { total_work_ = work; }

  // Compiles the shader if it is new, and returns whether it was. Lists it, unless `groups` is 0.
  bool run(int64_t groups, const Block& code);

 private:
  friend class Elements;

  Elements declare(int buffer, DType dtype, int64_t first, bool is_written);
  Shader assign_memories();
  MemoryId memory_of(int operand) const {
    return static_cast<MemoryId>(command_.operands[operand].memory);
  }
  int next_parameter() const { return static_cast<int>(command_.parameters.size()); }

  CommandList& list_;
  std::string key_;
  Command command_;
  SmallVector<bool, 8> is_written_;  // For each operand.
  std::vector<uint32_t> tables_;
  SmallVector<int, 4> table_starts_;  // Parameters that count from the start of `tables_`.
  double work_ = 0;
  std::optional<double> total_work_;
};

}  // namespace weft::detail::gpu
