#include "weft/graph/nn/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

#include "weft/array/prim.h"
#include "weft/graph/cond.h"
#include "weft/graph/nn/generated/scopes.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/generation/random.h"

namespace weft::nn {

using namespace detail;
using enum ScalarOp;
using prim::map;
using prim::select;

namespace {

// Only the scores of so many queries exist at a time.
constexpr int64_t kQueriesInBlock = 128;
// Causal blocks leave out later keys. A gradient keeps a copy of each slice of the keys, so the
// blocks share a few.
constexpr int64_t kStages = 4;

int64_t heads_of(const Array& x) { return x.ndim() > 2 ? x.shape(-3) : 1; }

Array tokens(const Array& x, int64_t begin, int64_t end) {
  return prim::slice_axis(x, x.ndim() - 2, begin, end);
}

Array with_last_axes(const Array& x, int count, const Shape& replacement) {
  Shape shape = sub_shape(x.shape(), 0, x.ndim() - count);
  shape.append(replacement);
  return prim::reshape(x, shape);
}

// The heads of `rows` that share one of `columns` are stacked into one matrix.
Array grouped_matmul(const Array& rows, const Array& columns) {
  const int64_t heads = heads_of(rows);
  const int64_t groups = heads_of(columns);
  if (groups == heads) return prim::matmul(rows, columns);
  const Array stacked =
      with_last_axes(rows, 3, {groups, heads / groups * rows.shape(-2), rows.shape(-1)});
  return with_last_axes(prim::matmul(stacked, columns), 3,
                        {heads, rows.shape(-2), columns.shape(-1)});
}

// As `softmax`, but a row that is all minus infinity gives zeros.
Array weights_of(const Array& scores) {
  const Dims keys = {scores.ndim() - 1};
  const Array peak = peak_of(scores, keys);
  const Array weights = map(kExp, scores - select(peak == -inf, 0, peak));
  const Array total = prim::reduce(Reduction::kSum, weights, keys, /*keepdims=*/true);
  return weights * (1 / select(total == 0, 1, total));
}

// Attention for some queries, which stores all their scores.
struct Block {
  auto fields() { return std::tie(queries, keys, values, masks, last_seen); }

  Array attend(double scale) const {
    const int last = keys.ndim() - 1;
    Array scores = grouped_matmul(queries, prim::swap_axes(keys, last - 1, last)) * scale;
    for (const Array& mask : masks) {
      scores = mask.dtype() == bool_ ? select(mask, scores, -inf)
                                     : scores + prim::cast(mask, scores.dtype());
    }
    for (const Array& column : last_seen) {
      scores = select(prim::iota(keys.shape(-2), keys.device()) <= column, scores, -inf);
    }
    return grouped_matmul(weights_of(scores), values);
  }

  Array queries;
  Array keys;
  Array values;
  // None or one of each.
  std::vector<Array> masks;
  std::vector<Array> last_seen;
};

// That of all the scores.
Shape check_shapes(const Array& q, const Array& k, const Array& v) {
  const bool fit = q.ndim() >= 2 && k.ndim() == q.ndim() && v.ndim() == q.ndim() &&
                   k.shape(-1) == q.shape(-1) && v.shape(-2) == k.shape(-2) &&
                   heads_of(v) == heads_of(k) && heads_of(k) > 0 && heads_of(q) % heads_of(k) == 0;
  if (!fit) {
    throw ShapeError(
        message("needs the shapes (..., heads, queries, width), (..., groups, keys, width) and "
                "(..., groups, "
                "keys, any), where the groups divide the heads; got {}, {} and {}",
                q.shape(), k.shape(), v.shape()));
  }
  const int batch = std::max(q.ndim() - 3, 0);
  Shape shape = broadcast_shapes(sub_shape(q.shape(), 0, batch), sub_shape(k.shape(), 0, batch));
  shape.append(sub_shape(q.shape(), batch, q.ndim() - 1));
  shape.push_back(k.shape(-2));
  return shape;
}

Array mask_for(const ArrayLike& given, const Shape& scores) {
  const Array mask = given.array();
  if (mask.dtype() != bool_ && !is_float(mask.dtype())) {
    throw DTypeError(message("the mask must hold bools or floats, got {}", mask.dtype()));
  }
  prim::broadcast(mask, scores);
  return mask.ndim() < 2 ? prim::reshape(mask, {1, mask.size()}) : mask;
}

// For the queries from `begin` to `end`, and so many keys. What broadcasts stays as small as it is.
Array part_of(const Array& mask, int64_t begin, int64_t end, int64_t keys) {
  const Array rows = mask.shape(-2) == 1 ? mask : tokens(mask, begin, end);
  return mask.shape(-1) == 1 ? rows : prim::slice_axis(rows, mask.ndim() - 1, 0, keys);
}

}  // namespace

Array attention(const ArrayLike& query, const ArrayLike& key, const ArrayLike& value,
                const AttentionOptions& options) {
  const auto scope = scope_of::attention(query, key, value, options);
  const DType dtype = prim::promotion_of(query, key, value).at_least_float().result();
  const auto widened = [&](const ArrayLike& x) { return prim::widen_half(x.array(dtype)); };
  const Array q = widened(query);
  const Array k = widened(key);
  const Array v = widened(value);
  const Shape shape = check_shapes(q, k, v);
  const int64_t queries = q.shape(-2);
  const double scale = options.scale.value_or(1 / std::sqrt(std::max<double>(q.shape(-1), 1)));
  const std::optional<Array> mask =
      options.mask.has_value() ? std::optional(mask_for(options.mask, shape)) : none;

  const int64_t lead = k.shape(-2) - queries;
  const auto attend = [scale](const Block& block) { return block.attend(scale); };
  const int64_t stage =
      kQueriesInBlock * std::max<int64_t>(ceil_divide(queries, kQueriesInBlock * kStages), 1);
  std::vector<Array> blocks;
  Block block;
  for (int64_t begin = 0; begin < queries || begin == 0; begin += kQueriesInBlock) {
    const int64_t end = std::min(begin + kQueriesInBlock, queries);
    if (begin == 0 || (options.causal && begin % stage == 0)) {
      const int64_t last = options.causal ? std::min(begin + stage, queries) : queries;
      block.keys = prim::in_c_order(tokens(k, 0, std::max<int64_t>(last + lead, 0)));
      block.values = prim::in_c_order(tokens(v, 0, block.keys.shape(-2)));
    }
    block.queries = tokens(q, begin, end);
    if (mask) block.masks = {part_of(*mask, begin, end, block.keys.shape(-2))};
    if (options.causal) {
      block.last_seen = {
          prim::insert_axis(prim::iota(end - begin, q.device()) + (begin + lead), 1)};
    }
    blocks.push_back(queries > kQueriesInBlock ? checkpoint(attend)(block) : attend(block));
  }
  return prim::cast(prim::concatenate(blocks, q.ndim() - 2), dtype);
}

Array rope(const ArrayLike& x, const RopeOptions& options) {
  const auto scope = scope_of::rope(x, options);
  const Widened wide(x);
  if (wide->ndim() < 2 || wide->shape(-1) % 2 != 0) {
    throw ShapeError(message("needs shape (..., tokens, an even width), got {}", wide->shape()));
  }
  if (!(options.base > 0)) throw ValueError(message("base must be positive, got {}", options.base));
  const Device device = wide->device();
  const int last = wide->ndim() - 1;
  const int64_t pairs = wide->shape(-1) / 2;
  // In float32, a late position would have few digits of its angle.
  const DType precise = prim::widest_float(device);
  const Array positions = options.positions.has_value()
                              ? options.positions.array(precise)
                              : prim::cast(prim::iota(wide->shape(-2), device), precise);
  prim::broadcast(positions, sub_shape(wide->shape(), 0, last));
  const Array exponents = prim::cast(prim::iota(pairs, device), precise) / -pairs;
  const Array angles = positions(ellipsis, newaxis) * map(kPower, options.base, exponents);
  const Array cosines = prim::cast(map(kCos, angles), wide->dtype());
  const Array sines = prim::cast(map(kSin, angles), wide->dtype());

  const int axis = options.interleaved ? last + 1 : last;
  const Array folded =
      with_last_axes(*wide, 1, options.interleaved ? Shape{pairs, 2} : Shape{2, pairs});
  const auto part = [&](int i) {
    return prim::drop_axes(prim::slice_axis(folded, axis, i, i + 1), {axis});
  };
  const std::array turned = {prim::insert_axis(part(0) * cosines - part(1) * sines, axis),
                             prim::insert_axis(part(0) * sines + part(1) * cosines, axis)};
  return wide.narrow(prim::reshape(prim::concatenate(turned, axis), wide->shape()));
}

KeyValueCache KeyValueCache::empty(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("KeyValueCache");
  return {zeros(shape, dtype), zeros(shape, dtype), array(0, int64)};
}

Array KeyValueCache::positions(Int count) const {
  return length + prim::iota(at_least(0, "count", count), length.device());
}

Array KeyValueCache::attend(const Array& query, const Array& key, const Array& value) {
  const OpScope scope("KeyValueCache");
  check_shapes(query, key, value);
  check_shapes(query, keys, values);
  const Array places = positions(key.shape(-2));
  keys.at(ellipsis, places, slice()) = key;
  values.at(ellipsis, places, slice()) = value;
  length = length + key.shape(-2);
  const Array last_seen = positions(query.shape(-2)) - query.shape(-2);
  const Array mask = prim::iota(keys.shape(-2), keys.device()) <= prim::insert_axis(last_seen, 1);
  return attention(query, keys, values, {.mask = mask});
}

MultiHeadAttention::MultiHeadAttention(Int embed_dim, Int num_heads, const Options& options)
    : heads_(num_heads), causal_(options.causal) {
  const OpScope scope("MultiHeadAttention");
  const int64_t width = at_least(1, "embed_dim", embed_dim);
  if (width % at_least(1, "num_heads", heads_) != 0) {
    throw ValueError(message("{} heads must divide embed_dim, {}", heads_, width));
  }
  // Glorot and Bengio's.
  const double bound = std::sqrt(6.0 / static_cast<double>(checked_multiply(4, width)));
  weight_ = &parameter("in_proj_weight", contiguous(global_generator().uniform(
                                             {3 * width, width}, {.low = -bound, .high = bound})));
  Dense& output = add<Dense>("out_proj", width, width, {.bias = options.bias});
  output_ = &output;
  if (!options.bias) return;
  bias_ = &parameter("in_proj_bias", zeros(3 * width));
  output.load_parameters({{"weight", output.parameters().at("weight")}, {"bias", zeros(width)}});
}

Array MultiHeadAttention::construct(const Array& x) const { return attend(x, x, x, none); }

Array MultiHeadAttention::construct(const Array& query, const Array& key,
                                    const Array& value) const {
  return attend(query, key, value, none);
}

Array MultiHeadAttention::construct(const Array& query, const Array& key, const Array& value,
                                    const Array& mask) const {
  return attend(query, key, value, mask);
}

Array MultiHeadAttention::attend(const Array& query, const Array& key, const Array& value,
                                 const OptionalArray& mask) const {
  const OpScope scope("MultiHeadAttention");
  const int64_t width = weight_->shape(1);
  const auto heads = [&](const Array& x, int part) {
    if (x.ndim() < 2)
      throw ShapeError(message("needs shape (..., tokens, {}), got {}", width, x.shape()));
    const auto share = [&](const Array& all) {
      return prim::slice_axis(all, 0, part * width, (part + 1) * width);
    };
    const Array projected =
        dense(for_product(x), for_product(share(*weight_)),
              bias_ != nullptr ? OptionalArray(for_product(share(*bias_))) : none);
    return prim::swap_axes(with_last_axes(projected, 1, {heads_, width / heads_}), x.ndim() - 2,
                           x.ndim() - 1);
  };
  const Array mixed =
      attention(heads(query, 0), heads(key, 1), heads(value, 2), {.mask = mask, .causal = causal_});
  return (*output_)(
      with_last_axes(prim::swap_axes(mixed, mixed.ndim() - 3, mixed.ndim() - 2), 2, {width}));
}

}  // namespace weft::nn
