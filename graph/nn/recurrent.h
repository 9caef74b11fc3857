#pragma once

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"

// A sequence has shape (steps, batch, features), or lacks the batch. A state has shape (layers *
// directions, batch, hidden_size), and starts as zeros unless it is given. The parameters have
// PyTorch's names, such as "weight_ih_l0" and "bias_hh_l1_reverse". The steps are one `scan`.
namespace weft {
namespace nn {

struct RecurrentOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int num_layers = 1;
  bool bias = true;
  bool batch_first = false;  // Sequences are then (batch, steps, features). States do not change.
  bool bidirectional = false;
};

}  // namespace nn

namespace detail {

// All of a recurrent cell but its step.
struct Recurrence {
  using States = std::vector<Array>;  // The hidden one is first.
  // Takes what the weights make of an input and of the hidden state.
  using Step = States (*)(const Array& from_input, const Array& from_hidden, const States& states);

  struct Weights {
    const Array* input;
    const Array* hidden;
    const Array* input_bias = nullptr;
    const Array* hidden_bias = nullptr;
  };

  Recurrence(CellBase& cell, int64_t gates, int64_t input_size, int64_t hidden_size,
             const nn::RecurrentOptions& options);

  // The state that is all zeros, for this sequence.
  Array rest(const Array& x) const;
  // The outputs, and the last states.
  std::pair<Array, States> run(const CellBase& cell, Step step, const Array& x,
                               const States& starts) const;

  nn::RecurrentOptions options;
  int64_t hidden_size;
  std::vector<Weights> weights;  // For each layer and direction.
};

}  // namespace detail

namespace nn {

// Long short-term memory (Hochreiter and Schmidhuber, 1997).
class Lstm : public Cell<Lstm> {
 public:
  using Options = RecurrentOptions;
  Lstm(Int input_size, Int hidden_size, const Options& options = {});

  // The last layer's hidden state at each step, the last hidden state, and the last cell state.
  std::tuple<Array, Array, Array> construct(const Array& x) const;
  std::tuple<Array, Array, Array> construct(const Array& x, const Array& hidden,
                                            const Array& cell) const;

 private:
  detail::Recurrence recurrence_;
};

// Gated recurrent units (Cho et al., 2014).
class Gru : public Cell<Gru> {
 public:
  using Options = RecurrentOptions;
  Gru(Int input_size, Int hidden_size, const Options& options = {});

  // The last layer's hidden state at each step, and the last hidden state.
  std::tuple<Array, Array> construct(const Array& x) const;
  std::tuple<Array, Array> construct(const Array& x, const Array& hidden) const;

 private:
  detail::Recurrence recurrence_;
};

}  // namespace nn
}  // namespace weft
