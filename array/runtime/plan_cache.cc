#include "weft/array/runtime/plan_cache.h"

#include <algorithm>
#include <iterator>
#include <list>
#include <mutex>
#include <unordered_map>

#include "weft/array/base/counters.h"
#include "weft/array/base/fork.h"
#include "weft/array/base/process_mutex.h"

namespace weft::detail {
namespace {

class PendingPlans {
 public:
  using PlanRef = std::shared_ptr<const CompiledPlan>;

  PlanRef find(const Function& function, uint32_t hash) {
    const std::lock_guard lock(process_mutex<PendingPlans>());
    for (auto [match, end] = index_.equal_range(hash); match != end; ++match) {
      if (match->second->function != function) continue;
      entries_.splice(entries_.begin(), entries_, match->second);
      return match->second->plan;
    }
    return nullptr;
  }

  void add(const Function& function, uint32_t hash, const PlanRef& plan) {
    Entries moving;  // Outlives the lock.
    moving.push_back({function, hash, plan});
    const std::lock_guard lock(process_mutex<PendingPlans>());
    index_.emplace(hash, moving.begin());
    count(moving.front(), 1);
    entries_.splice(entries_.begin(), moving);
    while (bytes_ > kCapacity) {
      const auto oldest = std::prev(entries_.end());
      const auto [first, end] = index_.equal_range(oldest->hash);
      index_.erase(
          std::find_if(first, end, [&](const auto& match) { return match.second == oldest; }));
      count(*oldest, -1);
      moving.splice(moving.end(), entries_, oldest);
    }
  }

 private:
  static constexpr int64_t kCapacity = 8 << 20;

  struct Entry {
    Function function;
    uint32_t hash;
    PlanRef plan;
  };
  using Entries = std::list<Entry>;

  // A plan adds its own bytes to `stats()`.
  void count(const Entry& entry, int sign) {
    bytes_ += sign * (entry.function.bytes() + entry.plan->bytes());
    counters.plan_bytes.add(sign * entry.function.bytes());
  }

  Entries entries_;  // The most recently used first.
  std::unordered_multimap<uint32_t, Entries::iterator> index_;
  int64_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const CompiledPlan> cached_plan(const Function& function) {
  // Each call makes a host function of its own, and a loop's plans are kept with its body.
  if (std::ranges::any_of(function.equations, is_black_box, &Function::Equation::primitive)) {
    return std::make_shared<const CompiledPlan>(function);
  }
  PendingPlans& plans = lazy_global([] { return PendingPlans(); });
  const uint32_t hash = function.hash();
  if (auto known = plans.find(function, hash)) return known;
  auto plan = std::make_shared<const CompiledPlan>(function);
  plans.add(function, hash, plan);
  return plan;
}

}  // namespace weft::detail
