#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "weft/array/cpu/codegen/code_cache.h"
#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/cpu/memory/scratch.h"

namespace weft::detail::cpu::codegen {

// Code, with the callbacks and the numbers of one kernel that uses it.
struct Routine {
  // Nothing if the system refuses to run it.
  static std::optional<Routine> compile(Lowered lowered, std::string_view name);

  std::shared_ptr<const Code> code;
  std::vector<Callback> callbacks;
  std::vector<int64_t> numbers;
};

// One thread's frame for running a routine, which outlives it.
class Invocation {
 public:
  explicit Invocation(const Routine& routine, const void* context = nullptr);

  // Ignores a parameter that the code has no use for.
  void set(int parameter, intptr_t value) {
    if (parameter + 1 < parameters_) frame_->parameters()[parameter + 1] = value;
  }
  void set(int parameter, const void* address) {
    set(parameter, reinterpret_cast<intptr_t>(address));
  }

  // Throws what a callback threw.
  void run() {
    frame_->caller = this;
    if (!entry_(frame_)) std::rethrow_exception(error_);
  }

 private:
  static bool call(Frame* frame, int callback);

  const Routine& routine_;
  Entry entry_;
  int parameters_;
  Scratch memory_;
  Frame* frame_;
  std::exception_ptr error_;
};

}  // namespace weft::detail::cpu::codegen
