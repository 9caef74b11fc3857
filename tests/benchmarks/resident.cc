#include "weft/tests/benchmarks/resident.h"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <string>

namespace weft::benchmarks {
namespace {

int64_t peak_without_files() {
  std::map<std::string, std::string> fields;
  std::ifstream status("/proc/self/status");
  for (std::string key; status >> key;) std::getline(status, fields[key]);
  return 1024 * (std::stoll(fields.at("VmHWM:")) - std::stoll(fields.at("RssFile:")));
}

int64_t reset_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Lowers VmHWM to what is resident now.
  return peak_without_files();
}

}  // namespace

ResidentPeak::ResidentPeak() : start_(reset_peak()) {}

int64_t ResidentPeak::growth() const { return std::max<int64_t>(peak_without_files() - start_, 0); }

}  // namespace weft::benchmarks
