#include "weft/examples/llama.h"

#include <string>

#include "weft/weft.h"

namespace examples {
namespace {

class SelfAttention : public nn::Cell<SelfAttention> {
 public:
  explicit SelfAttention(const LlamaConfig& c)
      : config_(c),
        query_(add<nn::Dense>("q_proj", c.hidden_size, c.num_attention_heads * c.head_dim,
                              {.bias = false})),
        key_(add<nn::Dense>("k_proj", c.hidden_size, c.num_key_value_heads * c.head_dim,
                            {.bias = false})),
        value_(add<nn::Dense>("v_proj", c.hidden_size, c.num_key_value_heads * c.head_dim,
                              {.bias = false})),
        output_(add<nn::Dense>("o_proj", c.num_attention_heads * c.head_dim, c.hidden_size,
                               {.bias = false})) {}

  np::Array run(const np::Array& x, nn::KeyValueCache* cache) const {
    const np::Array positions =
        cache != nullptr ? cache->positions(x.shape(-2)) : np::arange(x.shape(-2));
    const auto turned = [&](const np::Array& features) {
      return nn::rope(split_heads(features), {.positions = positions, .base = config_.rope_theta});
    };
    const np::Array q = turned(query_(x));
    const np::Array k = turned(key_(x));
    const np::Array v = split_heads(value_(x));
    const np::Array mixed =
        cache != nullptr ? cache->attend(q, k, v) : nn::attention(q, k, v, {.causal = true});
    np::Shape joined = x.shape();
    joined.back() = -1;
    return output_(np::swapaxes(mixed, -2, -3).reshape(joined));
  }

 private:
  np::Array split_heads(const np::Array& features) const {
    np::Shape shape = features.shape();
    shape.back() = -1;
    shape.push_back(config_.head_dim);
    return np::swapaxes(features.reshape(shape), -2, -3);
  }

  LlamaConfig config_;
  const nn::Dense& query_;
  const nn::Dense& key_;
  const nn::Dense& value_;
  const nn::Dense& output_;
};

class FeedForward : public nn::Cell<FeedForward> {
 public:
  explicit FeedForward(const LlamaConfig& c)
      : gate_(add<nn::Dense>("gate_proj", c.hidden_size, c.intermediate_size, {.bias = false})),
        up_(add<nn::Dense>("up_proj", c.hidden_size, c.intermediate_size, {.bias = false})),
        down_(add<nn::Dense>("down_proj", c.intermediate_size, c.hidden_size, {.bias = false})) {}

  np::Array construct(const np::Array& x) const { return down_(nn::silu(gate_(x)) * up_(x)); }

 private:
  const nn::Dense& gate_;
  const nn::Dense& up_;
  const nn::Dense& down_;
};

class Layer : public nn::Cell<Layer> {
 public:
  explicit Layer(const LlamaConfig& c)
      : first_norm_(add<nn::RmsNorm>("input_layernorm", c.hidden_size, {.eps = c.rms_norm_eps})),
        attention_(add<SelfAttention>("self_attn", c)),
        second_norm_(
            add<nn::RmsNorm>("post_attention_layernorm", c.hidden_size, {.eps = c.rms_norm_eps})),
        feed_forward_(add<FeedForward>("mlp", c)) {}

  np::Array run(const np::Array& x, nn::KeyValueCache* cache) const {
    const np::Array attended = x + attention_.run(first_norm_(x), cache);
    return attended + feed_forward_(second_norm_(attended));
  }

 private:
  const nn::RmsNorm& first_norm_;
  const SelfAttention& attention_;
  const nn::RmsNorm& second_norm_;
  const FeedForward& feed_forward_;
};

class Layers : public nn::Cell<Layers> {
 public:
  explicit Layers(const LlamaConfig& c) {
    for (int64_t i = 0; i < c.num_hidden_layers; ++i)
      layers_.push_back(&add<Layer>(std::to_string(i), c));
  }

  np::Array run(np::Array x, Caches* caches) const {
    for (size_t i = 0; i < layers_.size(); ++i) {
      x = layers_[i]->run(x, caches != nullptr ? &caches->at(i) : nullptr);
    }
    return x;
  }

 private:
  std::vector<const Layer*> layers_;
};

}  // namespace

class Llama::Trunk : public nn::Cell<Trunk> {
 public:
  explicit Trunk(const LlamaConfig& c)
      : embedding_(add<nn::Embedding>("embed_tokens", c.vocab_size, c.hidden_size)),
        layers_(add<Layers>("layers", c)),
        norm_(add<nn::RmsNorm>("norm", c.hidden_size, {.eps = c.rms_norm_eps})) {}

  np::Array run(const np::Array& tokens, Caches* caches) const {
    return norm_(layers_.run(embedding_(tokens), caches));
  }

  np::Array embeddings() const { return embedding_.parameters().at("weight"); }

 private:
  const nn::Embedding& embedding_;
  const Layers& layers_;
  const nn::RmsNorm& norm_;
};

Llama::Llama(const LlamaConfig& config) : config_(config), trunk_(add<Trunk>("model", config)) {
  if (config.tie_word_embeddings) return;
  head_ = &add<nn::Dense>("lm_head", config.hidden_size, config.vocab_size, {.bias = false});
}

Caches Llama::empty_caches(int64_t capacity) const {
  Caches caches(config_.num_hidden_layers);
  for (nn::KeyValueCache& cache : caches) {
    cache = nn::KeyValueCache::empty({config_.num_key_value_heads, capacity, config_.head_dim});
  }
  return caches;
}

np::Array Llama::logits(const np::Array& tokens, Caches* caches) const {
  const np::Array features = trunk_.run(tokens, caches);
  return head_ != nullptr ? (*head_)(features) : np::matmul(features, trunk_.embeddings().T());
}

}  // namespace examples
