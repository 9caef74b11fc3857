#pragma once

#include "weft/graph/nn/nn.h"

namespace weft::benchmarks {

// The network of the train_step row.
class Mlp : public nn::Cell<Mlp> {
 public:
  Array construct(const Array& x) const { return out_(nn::relu(hidden_(x))); }

 private:
  nn::Dense& hidden_ = add<nn::Dense>("hidden", 784, 256);
  nn::Dense& out_ = add<nn::Dense>("out", 256, 10);
};

}  // namespace weft::benchmarks
