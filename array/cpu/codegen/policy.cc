#include "weft/array/cpu/codegen/policy.h"

#include <atomic>
#include <cstdlib>
#include <string>
#include <string_view>

#include "weft/array/base/error.h"
#include "weft/array/base/fork.h"
#include "weft/array/cpu/runtime/simd_target.h"

namespace weft::detail::cpu::codegen {
namespace {

Policy from_environment() {
  const char* variable = std::getenv("WEFT_CODEGEN");
  const std::string setting = variable != nullptr ? variable : "";
  if (setting.empty() || setting == "1") return Policy::kWhenEarned;
  if (setting == "0") return Policy::kNever;
  if (setting == "always") return Policy::kAlways;
  throw ValueError("WEFT_CODEGEN must be 0, 1 or always, not \"" + setting + "\"");
}

std::atomic<Policy>& current() {
  return lazy_global([] { return std::atomic(from_environment()); });
}

}  // namespace

Policy policy() { return current().load(std::memory_order_relaxed); }

void set_policy(Policy chosen) { current() = chosen; }

std::optional<Target> native_target() {
#ifdef __wasm__
  return Target::of(InstructionSet::kWasm);
#else
  const std::string_view name = simd_target_name();
  if (name == "avx512") return Target::of(InstructionSet::kAvx512);
  if (name == "avx2") return Target::of(InstructionSet::kAvx2);
  return std::nullopt;
#endif
}

}  // namespace weft::detail::cpu::codegen
