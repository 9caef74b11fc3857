#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "weft/array/ir/function.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail {

// A kernel of a plan that is being made. Its passes name each buffer by the ValueId of the value
// that is stored there.
struct Task {
  // An UpdateSlice, a Scatter or an Update takes two kernels that write to one buffer, and must
  // keep their order. Every other kernel writes only what no other does.
  enum class Role : uint8_t { kOrdinary, kCopiesBase, kUpdatesBase };

  // Of a kernel that has one.
  Pass& pass() { return kernel.passes.front(); }
  const Pass& pass() const { return kernel.passes.front(); }

  // Whether it is a single pass of this primitive, which may be moved or merged.
  template <class Kind>
  bool is_plain() const {
    return kernel.kind == Kernel::Kind::kSingle && role == Role::kOrdinary &&
           is<Kind>(pass().primitive);
  }

  bool reads(int buffer) const;
  // Whether it reads something that `other` writes.
  bool depends_on(const Task& other) const;
  void add_origin(const Origin& origin);

  Kernel kernel;
  Role role = Role::kOrdinary;
  SmallVector<Origin, 2> origins = {};
  SmallVector<int, 2> locals = {};  // Buffers that nothing outside the kernel uses.
};

using Tasks = std::vector<std::unique_ptr<Task>>;

// A plan that is being made.
struct Draft {
  // What is known of the buffer of one value.
  struct Use {
    int reads = 0;           // By arguments of passes.
    bool is_output = false;  // Optional outputs do not count.
  };

  Draft(const Function& function, Tasks tasks);

  // Whether the argument is all of that buffer, in its own order.
  bool covers(const Argument& argument, int buffer) const;

  // Whether no output, and no pass but those of `task`, needs the buffer.
  bool is_private_to(const Task& task, int buffer) const;

  const Function& function;
  Tasks tasks;
  std::vector<Use> uses;
  // For each value, the one whose buffer holds it when the plan ends: itself, the base that it was
  // written over, or kNoBuffer if it was written over in turn.
  std::vector<int> homes;
};

}  // namespace weft::detail
