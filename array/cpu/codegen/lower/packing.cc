#include "weft/array/cpu/codegen/lower/packing.h"

#include <algorithm>
#include <bit>

#include "weft/array/cpu/codegen/lower/ops.h"

namespace weft::detail::cpu::codegen {

Lanes Packing::lanes_at(size_t first, size_t count) const {
  return {builder_, std::min(bundle_size_, static_cast<int>(count - first))};
}

std::vector<Bundle> Packing::pack(std::span<const Element> elements, DType dtype) const {
  const Type type = lane_type(dtype);
  std::vector<Bundle> bundles;
  if (bundle_size_ == 1) {
    for (const Element& element : elements) bundles.push_back({dtype, route({&element, 1}, type)});
    return bundles;
  }
  for (int i = 0; const Value vector : route(elements, type)) {
    if (i++ % (bundle_size_ / builder_.lanes(type)) == 0) bundles.push_back({dtype});
    bundles.back().vectors.push_back(vector);
  }
  return bundles;
}

Elements Packing::constants(DType dtype, size_t count, FunctionRef<uint64_t(int i)> bits) const {
  const Type type = lane_type(dtype);
  const int step = std::min(bundle_size_, builder_.lanes(type));
  Elements elements;
  for (int first = 0; elements.size() < count; first += step) {
    const int own = std::min(step, static_cast<int>(count) - first);
    const Value vector =
        builder_.constant(type, [&](int lane) { return lane < own ? bits(first + lane) : 0; });
    append_lanes(elements, {&vector, 1}, own);
  }
  return elements;
}

Elements Packing::zeros(DType dtype, size_t count) const {
  return constants(dtype, count, [](int) { return 0; });
}

Elements Packing::zip(DType dtype, std::initializer_list<std::span<const Element>> lists,
                      FunctionRef<Bundle(const Lanes&, std::span<const Bundle>)> function) const {
  SmallVector<std::vector<Bundle>, kMaxArity> packed;
  for (const std::span<const Element> list : lists) packed.push_back(pack(list, dtype));
  Elements results;
  for (size_t i = 0; i < packed[0].size(); ++i) {
    SmallVector<Bundle, kMaxArity> operands;
    for (const std::vector<Bundle>& bundles : packed) operands.push_back(bundles[i]);
    const Lanes lanes = lanes_at(results.size(), lists.begin()->size());
    append_lanes(results, function(lanes, operands).vectors, lanes.size());
  }
  return results;
}

Elements Packing::zip(DType dtype, ScalarOp op, std::span<const Element> a,
                      std::span<const Element> b) const {
  return zip(dtype, {a, b}, [&](const Lanes& lanes, std::span<const Bundle> operands) {
    return apply(lanes, {op}, operands, dtype);
  });
}

Elements Packing::fold_halves(DType dtype, ScalarOp op, Elements rows, size_t width,
                              bool pads) const {
  while (rows.size() > width) {
    const size_t count = rows.size() / width;
    const size_t lower = (pads ? std::bit_ceil(count) : count + 1) / 2 * width;
    const auto later = std::span(rows).subspan(lower);
    std::ranges::copy(zip(dtype, op, std::span(rows).first(later.size()), later), rows.begin());
    rows.resize(lower);
  }
  return rows;
}

}  // namespace weft::detail::cpu::codegen
