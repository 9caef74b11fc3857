// For each file named, loads it and saves what it read beside it: an .npy as FILE.out, and an .npz
// as FILE.out and, compressed, as FILE.deflated.

#include <span>
#include <string>

#include "weft/io/npy.h"
#include "weft/io/npz.h"

namespace np = weft;

int main(int argc, char** argv) {
  for (const std::string path : std::span(argv + 1, argv + argc)) {
    if (path.ends_with(".npy")) {
      np::save(path + ".out", np::load(path));
    } else {
      const np::Named arrays = np::load_npz(path);
      np::savez(path + ".out", arrays);
      np::savez_compressed(path + ".deflated", arrays);
    }
  }
}
