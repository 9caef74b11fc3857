#include "weft/array/cpu/codegen/routine.h"

#include <new>
#include <utility>

namespace weft::detail::cpu::codegen {

std::optional<Routine> Routine::compile(Lowered lowered, std::string_view name) {
  std::shared_ptr<const Code> code = code_for(std::move(lowered.program), name);
  if (code == nullptr) return std::nullopt;
  return Routine{std::move(code), std::move(lowered.callbacks), std::move(lowered.numbers)};
}

Invocation::Invocation(const Routine& routine, const void* context)
    : routine_(routine),
      entry_(routine.code->entry()),
      parameters_(routine.code->program().parameters),
      memory_(1, routine.code->frame_bytes()),
      frame_(new (memory_.block(0)) Frame) {
  frame_->call = &call;
  frame_->context = context;
  frame_->parameters()[0] = reinterpret_cast<intptr_t>(routine.numbers.data());
}

// An exception cannot unwind through generated code.
bool Invocation::call(Frame* frame, int callback) {
  Invocation& self = *static_cast<Invocation*>(frame->caller);
  try {
    self.routine_.callbacks[callback](*frame);
    return true;
  } catch (...) {
    self.error_ = std::current_exception();
    return false;
  }
}

}  // namespace weft::detail::cpu::codegen
