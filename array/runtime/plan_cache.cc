#include "weft/array/runtime/plan_cache.h"

#include <algorithm>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/base/fork.h"
#include "weft/array/base/lru_cache.h"

namespace weft::detail {
namespace {

constexpr int64_t kCapacity = 8 << 20;

// A plan adds its own bytes to `stats()`.
struct Entry {
  Entry(Function function, std::shared_ptr<const CompiledPlan> plan)
      : function(std::move(function)), plan(std::move(plan)) {
    counters.plan_bytes.add(this->function.bytes());
  }
  Entry(const Entry&) = delete;
  ~Entry() { counters.plan_bytes.add(-function.bytes()); }

  Function function;
  std::shared_ptr<const CompiledPlan> plan;
};

}  // namespace

std::shared_ptr<const CompiledPlan> cached_plan(const Function& function) {
  // Each call makes a host function of its own, and a loop's plans are kept with its body.
  if (std::ranges::any_of(function.equations, is_black_box, &Function::Equation::primitive)) {
    return std::make_shared<const CompiledPlan>(function);
  }
  auto& plans = lazy_global([] { return LruCache<Entry>(kCapacity); });
  const uint32_t hash = function.hash();
  const auto matches = [&](const Entry& entry) { return entry.function == function; };
  if (auto known = plans.find(hash, matches, &Entry::plan)) return known;
  auto plan = std::make_shared<const CompiledPlan>(function);
  Function key = function;
  const int64_t bytes = key.bytes() + plan->bytes();
  plans.add(hash, bytes, std::move(key), plan);
  return plan;
}

}  // namespace weft::detail
