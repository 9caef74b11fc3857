#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"
#include "weft/graph/nn/layers.h"

// Queries, keys and values have shape (..., heads, tokens, width).
namespace weft::nn {

struct AttentionOptions {
  KeywordsOnly _ = KeywordsOnly();
  // It broadcasts to (..., heads, queries, keys). Bools are true where a query may see a key, and
  // floats are added to the scores.
  OptionalArray mask = none;
  bool causal =
      false;  // The last query sees all keys, the one before it all but the last, and so on.
  std::optional<double> scale = none;  // By default, one over the root of the width.
};

// `matmul(softmax(scale * matmul(query, key^T)), value)`. With fewer heads of keys and values, each
// serves that many neighbouring heads of queries. A query that sees no key gives zeros. Memory is
// linear in the tokens, for the gradient too.
Array attention(const ArrayLike& query, const ArrayLike& key, const ArrayLike& value,
                const AttentionOptions& options = {});

struct RopeOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray positions = none;  // They broadcast to all axes but the last. By default 0, 1, ...
  double base = 10000;
  bool interleaved = false;  // Pairs neighbouring elements, instead of the two halves of the width.
};

// The rotary embedding of positions (Su et al., 2021): turns pair `i` of each token by the angle
// `position / base^(2 i / width)`.
Array rope(const ArrayLike& x, const RopeOptions& options = {});

// The keys and values of the tokens so far. Its shapes never change, so one plan of `jit` serves
// every length.
struct KeyValueCache {
  // With room for keys and values of this shape, whose last axis but one is the capacity.
  static KeyValueCache empty(const Ints& shape, std::optional<DType> dtype = none);

  // Where so many more tokens will be, for `rope`.
  Array positions(Int count) const;

  // Appends `key` and `value`, and gives causal `attention` over all that it then holds. To pass
  // its capacity is an IndexError.
  Array attend(const Array& query, const Array& key, const Array& value);

  auto fields() { return std::tie(keys, values, length); }

  Array keys;
  Array values;
  Array length;
};

struct MultiHeadAttentionOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool bias = true;
  bool causal = false;
};

// PyTorch's MultiheadAttention with `batch_first`, for (..., tokens, embed_dim). Its parameters are
// "in_proj_weight", "in_proj_bias" and those of the Dense "out_proj". A mask is as for `attention`.
class MultiHeadAttention : public Cell<MultiHeadAttention> {
 public:
  using Options = MultiHeadAttentionOptions;
  MultiHeadAttention(Int embed_dim, Int num_heads, const Options& options = {});

  Array construct(const Array& x) const;
  Array construct(const Array& query, const Array& key, const Array& value) const;
  Array construct(const Array& query, const Array& key, const Array& value,
                  const Array& mask) const;

 private:
  Array attend(const Array& query, const Array& key, const Array& value,
               const OptionalArray& mask) const;

  int64_t heads_;
  bool causal_;
  const Array* weight_;
  const Array* bias_ = nullptr;
  const Dense* output_;
};

}  // namespace weft::nn
