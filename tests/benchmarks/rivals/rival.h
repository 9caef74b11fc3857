#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weft/array/array.h"

// What peer.py does, for the libraries that are C++. weft only reads the inputs and checks the
// result.
namespace weft::benchmarks {

using Inspect = std::function<void(std::span<const float>)>;
// Computes a new result, and shows the caller its elements in C order.
using RivalWork = std::function<void(const Inspect&)>;
using RivalRows = std::map<std::string, std::function<RivalWork(const std::vector<Array>&)>>;

// A row whose `work` takes `kInputs` arrays, which `Library::from` has converted. `Library::show`
// computes and shows what it returns.
template <class Library, size_t kInputs, class Work>
RivalRows::mapped_type rival_row(Work work) {
  return [work](const std::vector<Array>& inputs) {
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) -> RivalWork {
      return [work, ... own = Library::from(inputs[kIndex])](const Inspect& inspect) {
        Library::show(work(own...), inspect);
      };
    }(std::make_index_sequence<kInputs>());
  };
}

// The body of `main`, whose argument is DIR/ROW.npz. Prints null for a row that is not in `rows`,
// or whose result is not close to weft's.
int run_rival(const std::filesystem::path& record, const std::string& version,
              const RivalRows& rows);

}  // namespace weft::benchmarks
