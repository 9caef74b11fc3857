#include "weft/array/runtime/callee_cache.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include "weft/array/base/fork.h"
#include "weft/array/base/process_mutex.h"

namespace weft::detail {
namespace {

// What is derived from a callee takes some tens of times what its function does.
constexpr size_t kMostCallees = 256;
constexpr int64_t kMostFunctionBytes = 2 << 20;

struct Entry {
  uint32_t hash;
  Callee::Ref callee;
};

}  // namespace

bool holds_code(const Function& function) {
  return any_equation(function, [](const Function::Equation& equation) {
    const auto* custom = std::get_if<CustomRule>(&equation.primitive);
    return is<HostCall>(equation.primitive) ||
           (custom != nullptr && custom->rule && custom->address == 0);
  });
}

Callee::Ref cached_callee(Closure closure, std::vector<NodeRef>& lifted) {
  if (holds_code(closure.function)) {
    return std::make_shared<const Callee>(std::move(closure));
  }
  auto& entries = lazy_global([] { return std::list<Entry>(); });  // The most recently used first.
  std::list<Entry> evicted;                                        // Outlives the lock.
  const std::lock_guard lock(process_mutex<Callee>());
  uint32_t hash = 0;
  const auto is_alike = [&](const Entry& entry) {
    const Closure& other = entry.callee->closure();
    return entry.hash == hash && other.captures.size() == closure.captures.size() &&
           other.function == closure.function;
  };
  for (;;) {
    hash = closure.function.hash();
    const auto known = std::ranges::find_if(entries, is_alike);
    if (known == entries.end()) break;
    entries.splice(entries.begin(), entries, known);
    if (!lift_differences(closure, known->callee->closure(), lifted)) return known->callee;
  }
  Callee::Ref callee = std::make_shared<const Callee>(std::move(closure));
  entries.push_front({hash, callee});
  int64_t bytes = 0;
  size_t count = 0;
  const auto first_too_many = std::ranges::find_if(entries, [&](const Entry& entry) {
    bytes += entry.callee->function().bytes();
    return bytes > kMostFunctionBytes || ++count > kMostCallees;
  });
  evicted.splice(evicted.begin(), entries, first_too_many, entries.end());
  return callee;
}

}  // namespace weft::detail
