#include "weft/graph/graph.h"
#include "weft/io/npz.h"
#include "weft/ops/math/math.h"

namespace np = weft;

int main() {
  const auto loss = [](const np::Array& w) { return np::sum(np::tanh(w) * w); };
  const np::Array w = np::arange(5.0) / 4;
  np::savez("gradient.npz", {{"w", w}, {"slope", np::jit(np::grad(loss))(w)}});
}
