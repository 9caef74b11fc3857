#include "weft/array/base/origin.h"

#include <mutex>
#include <set>
#include <string>

#include "weft/array/base/fork.h"
#include "weft/array/base/process_mutex.h"

namespace weft::detail {

const char* intern_name(std::string_view name) {
  auto& names = lazy_global([] { return std::set<std::string>(); });
  const std::lock_guard lock(process_mutex<Origin>());
  return names.emplace(name).first->c_str();
}

}  // namespace weft::detail
