#pragma once

#include <cstdint>
#include <vector>

#include "weft/graph/nn/nn.h"

// A transformer with the layers and the parameter names of Llama.
namespace examples {

namespace nn = weft::nn;
namespace np = weft;

// The names are those of a config.json.
struct LlamaConfig {
  int64_t vocab_size;
  int64_t hidden_size;
  int64_t intermediate_size;
  int64_t num_hidden_layers;
  int64_t num_attention_heads;
  int64_t num_key_value_heads;
  int64_t head_dim;
  int64_t max_position_embeddings;
  double rms_norm_eps = 1e-6;
  double rope_theta = 10000;
  bool tie_word_embeddings = false;
};

// One for each layer.
using Caches = std::vector<nn::KeyValueCache>;

class Llama : public nn::Cell<Llama> {
 public:
  explicit Llama(const LlamaConfig& config);

  // From token ids (..., tokens) to the logits of the next one at each place.
  np::Array construct(const np::Array& tokens) const { return logits(tokens, nullptr); }

  // The same for a vector of tokens that follow those in `caches`, which they join.
  np::Array decode(const np::Array& tokens, Caches& caches) const {
    return logits(tokens, &caches);
  }
  Caches empty_caches(int64_t capacity) const;

  const LlamaConfig& config() const { return config_; }

 private:
  class Trunk;

  np::Array logits(const np::Array& tokens, Caches* caches) const;

  LlamaConfig config_;
  const Trunk& trunk_;
  const nn::Dense* head_ = nullptr;  // Unless it is tied to the embeddings.
};

}  // namespace examples
