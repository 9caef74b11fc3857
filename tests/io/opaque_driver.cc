// For each .npy file named, does what opaque_test.py does in NumPy. The arrays that result go to
// FILE.out, and the texts to FILE.txt, each ended by the byte 0xFF, which UTF-8 never holds.

#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "weft/io/npy.h"
#include "weft/ops/manipulation/join.h"

namespace weft {
namespace {

std::vector<Array> moved(const Array& a) {
  const Array flat = a.reshape(-1);
  const Array mask = arange(a.size()).reshape(a.shape()) % 3 == 0;
  std::vector<Array> results = {a, a.T(), a(mask), flat(slice(none, none, -2)),
                                concatenate({flat, a.T().reshape(-1)}, 0)};
  if (a.size() == 0 || a.ndim() == 0) return results;
  results.insert(results.end(), {a(-1), a(ellipsis, {0, -1, 0}), concatenate({a, a}, -1)});
  results.emplace_back(a).at(mask) = flat(-1);
  results.emplace_back(a).at(mask) = flat(slice(none, none, -3));
  results.emplace_back(a).at(slice(none, none, 2)) = a(-1);
  results.emplace_back(a).at(ellipsis, {-1}) = a(ellipsis, slice(0, 1));
  return results;
}

void run(const std::string& path) {
  const Array a = load(path);
  std::vector<Array> results = moved(a);
  if (a.dtype().kind() == 'c') results.insert(results.end(), {real(a), imag(a)});
  if (a.dtype().name().starts_with('[')) {
    for (const auto& [name, field] : load_records(path)) {
      results.insert(results.end(), {field, a.T().field(name)});
    }
    if (a.ndim() == 1) save_records(path + ".records", load_records(path, {.mmap = true}));
  }
  save_sequence(path + ".out", results);

  std::ofstream texts(path + ".txt");
  texts << a << '\xff';
  if (a.dtype().kind() == 'S') return;
  for (const std::string& text : to_strings(a.reshape(-1)(slice(0, 20)))) texts << text << '\xff';
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  for (const char* path : std::span(argv + 1, argv + argc)) weft::run(path);
}
