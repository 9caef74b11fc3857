#include "weft/array/cpu/codegen/lower/small_pass.h"

#include <algorithm>

#include "weft/array/cpu/codegen/lower/cast.h"
#include "weft/array/cpu/codegen/lower/evaluation.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/interpreter/fold_order.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/unroll.h"

namespace weft::detail::cpu::codegen {
namespace {

// Of a pass, or the terms of a product. No reduction of so few has a second stage.
constexpr int64_t kMostPoints = 1024;
constexpr int64_t kMostIndices = 8;

bool is_in_window(const Argument& argument) {
  return Reach(argument.layout).high * argument.dtype.itemsize() < HeldMemory::kWindowBytes;
}

// What a Gather takes for one index, from the lowest of its places on.
Argument picked_by(const Pass& pass) {
  Argument picked = pass.arguments[0];
  const int axis = std::get<Gather>(pass.primitive).axis;
  std::fill_n(picked.layout.shape.begin() + axis, pass.results.size(), 1);
  picked.layout.offset -= Reach(picked.layout).low;
  return picked;
}

class SmallPass {
 public:
  SmallPass(const Pass& pass, const Packing& packing, HeldMemory& memory)
      : pass_(pass), packing_(packing), memory_(memory) {}

  void map() {
    for (int i = 0; const Elements& result : evaluate()) write(i++, result);
  }

  void reduce() {
    const FoldOrder order(pass_);
    Dims axes = std::get<Reduce>(pass_.primitive).axes;
    for (int axis = 0; axis < pass_.domain.size(); ++axis) {
      if (!axes.contains(axis)) axes.push_back(axis);
    }
    const Layout by_term = Layout(pass_.domain).transposed(axes).collapsed();
    for (int i = 0; const Elements& values : evaluate()) {
      Elements terms(values.size());
      for (int64_t k = 0; k < std::ssize(terms); ++k) terms[k] = values[by_term.locate(k)];
      write(i, fold(terms, pass_.reduction(i), pass_.outputs[i].dtype, order));
      ++i;
    }
  }

  void multiply() {
    const Pass sum = as_sum(pass_);
    const int rank = sum.domain.size();
    const int64_t depth = sum.domain[rank - 1];
    const auto width = static_cast<size_t>(element_count(pass_.domain));
    Dims depth_first = {rank - 1};
    for (int axis = 0; axis < rank - 1; ++axis) depth_first.push_back(axis);
    const DType dtype = pass_.output().dtype;
    const auto factors = [&](int i) {
      return memory_.read({sum.reads[i], {dtype, sum.arguments[i].layout.transposed(depth_first)}});
    };
    const Elements a = factors(0);
    const Elements b = factors(1);
    const bool has_chains = sums_in_chains(sum.domain[rank - 3], sum.domain[rank - 2], depth);
    Elements sums = packing_.zeros(dtype, (has_chains ? kChains : 1) * width);
    for (size_t done = 0; done < a.size(); done += sums.size()) {
      const size_t count = std::min(sums.size(), a.size() - done);
      const auto multiply_add = [&](const Lanes&, std::span<const Bundle> x) {
        return x[0].map(dtype, mul_add, x[1], x[2]);
      };
      std::ranges::copy(
          packing_.zip(dtype,
                       {std::span(a).subspan(done, count), std::span(b).subspan(done, count),
                        std::span(sums).first(count)},
                       multiply_add),
          sums.begin());
    }
    if (!has_chains) return write(0, sums);
    write(0, plus_zero(packing_.fold_halves(dtype, ScalarOp::kAdd, sums, width, true), dtype));
  }

  // Each index gives an address, from which its elements are loaded.
  void gather() {
    Builder& builder = packing_.builder();
    const auto& [dtype, source] = pass_.arguments[0];
    const int axis = std::get<Gather>(pass_.primitive).axis;
    const Argument picked = picked_by(pass_);
    const std::vector<Elements> indices = evaluate();
    memory_.flush({pass_.reads[0], pass_.arguments[0]});
    const auto number = [&](int64_t value) { return builder.integer(Type::kInt64, value); };
    const size_t count = indices[0].size();
    const auto slab = static_cast<size_t>(
        element_count(sub_shape(source.shape, axis + pass_.results.size(), source.shape.size())));
    Elements result(element_count(pass_.output().layout.shape));
    for (size_t point = 0; point < count; ++point) {
      Value place = number(source.offset - picked.layout.offset);
      for (int along = axis; const Elements& each : indices) {
        const Value index = route({&each[point], 1}, Type::kInt64)[0];
        const Value from_start =
            select(index < number(0), index + builder.loaded_integer(source.shape[along]), index);
        place = place + from_start * number(source.strides[along++]);
      }
      const Value bytes = builder.compute(Op::kFirstLane, Type::kWord, {place}) *
                          builder.word(static_cast<int>(dtype.itemsize()));
      const int buffer = memory_.add_buffer({memory_.start_of(pass_.reads[0]).base + bytes});
      for (size_t i = 0; const Element& element : memory_.read({buffer, picked})) {
        result[(i / slab * count + point) * slab + i % slab] = element;
        ++i;
      }
    }
    write(0, result);
  }

 private:
  void write(int output, const Elements& elements) {
    memory_.write({pass_.writes[output], pass_.outputs[output]}, elements);
  }

  // The elements of each result, in C order.
  std::vector<Elements> evaluate() {
    const auto count = static_cast<size_t>(element_count(pass_.domain));
    std::vector<std::vector<Bundle>> arguments(pass_.arguments.size());
    const auto load = [&](int i) {
      const auto& [dtype, layout] = pass_.arguments[i];
      const Elements elements =
          pass_.reads[i] == kNoBuffer
              ? packing_.constants(dtype, count, [&](int k) { return layout.locate(k); })
              : memory_.read({pass_.reads[i], pass_.arguments[i]});
      return packing_.pack(elements, dtype);
    };
    const Evaluation evaluation(pass_);
    std::vector<Elements> results(pass_.results.size());
    for (size_t first = 0; first < count; first += packing_.bundle_size()) {
      const Lanes lanes = packing_.lanes_at(first, count);
      const std::vector<Bundle> bundles = evaluation(lanes, [&](int i) {
        if (arguments[i].empty()) arguments[i] = load(i);
        return arguments[i][first / packing_.bundle_size()];
      });
      for (size_t i = 0; i < bundles.size(); ++i) {
        append_lanes(results[i], bundles[i].vectors, lanes.size());
      }
    }
    return results;
  }

  // The terms are rows of `order.kept`.
  Elements fold(std::span<const Element> terms, Reduction reduction, DType dtype,
                const FoldOrder& order) const {
    const ScalarOp op = scalar_op_of(reduction);
    const bool is_in_order = goes_in_order(reduction, dtype);
    const auto width = static_cast<size_t>(order.kept);
    const size_t turn = std::min<size_t>(terms.size(), (is_in_order ? 1 : order.chains) * width);
    Elements chains(terms.begin(), terms.begin() + turn);
    for (size_t done = turn; done < terms.size(); done += turn) {
      const auto more = terms.subspan(done, std::min(turn, terms.size() - done));
      const auto held = std::span<const Element>(chains).first(more.size());
      // Which comes first decides between zeros of both signs.
      std::ranges::copy(order.along_rows ? packing_.zip(dtype, op, more, held)
                                         : packing_.zip(dtype, op, held, more),
                        chains.begin());
    }
    Elements totals = packing_.fold_halves(dtype, op, chains, width, order.along_rows);
    return reduction == Reduction::kSum ? plus_zero(totals, dtype) : totals;
  }

  // A sum of negative zeros is +0.
  Elements plus_zero(const Elements& sums, DType dtype) const {
    if (!is_float(dtype)) return sums;
    return packing_.zip(dtype, ScalarOp::kAdd, sums, packing_.zeros(dtype, sums.size()));
  }

  const Pass& pass_;
  const Packing& packing_;
  HeldMemory& memory_;
};

}  // namespace

std::optional<int64_t> estimate_small_pass(const Pass& pass, int lanes) {
  const bool gathers = is<Gather>(pass.primitive);
  const bool folds = is<Reduce>(pass.primitive) && !finds_position(pass.reduction(0));
  const bool multiplies = is<Matmul>(pass.primitive);
  if (!gathers && !folds && !multiplies && !is<Map>(pass.primitive)) return std::nullopt;

  const int64_t depth = multiplies ? pass.arguments[0].layout.shape.back() : 1;
  const int64_t points = element_count(gathers ? pass.output().layout.shape : pass.domain);
  if (points > kMostPoints || depth == 0 ||
      depth > std::min(kMostPoints / points, kOneBlockDepth)) {
    return std::nullopt;
  }
  for (int i = gathers ? 1 : 0; i < pass.arguments.size(); ++i) {
    if (pass.reads[i] != kNoBuffer && !is_in_window(pass.arguments[i])) return std::nullopt;
  }
  if (!std::ranges::all_of(pass.outputs, is_in_window)) return std::nullopt;
  if (gathers && (element_count(pass.domain) > kMostIndices || !is_in_window(picked_by(pass)))) {
    return std::nullopt;
  }
  // Each vector of terms may take several shuffles.
  constexpr int kForTerms = 8;
  if (multiplies) return ceil_divide(points, lanes) * depth * kForTerms;
  const int64_t boxes = count_boxes(cuts_of(pass));
  return std::max(ceil_divide(points, lanes), boxes) *
         (estimate_instructions(pass) / boxes + (is<Map>(pass.primitive) ? 1 : kForTerms));
}

void write_small_pass(const Pass& pass, const Packing& packing, HeldMemory& memory) {
  if (has_cuts(pass)) {
    for (const Pass& box : split_into_boxes(pass)) SmallPass(box, packing, memory).map();
    return;
  }
  SmallPass small(pass, packing, memory);
  if (is<Reduce>(pass.primitive)) return small.reduce();
  if (is<Matmul>(pass.primitive)) return small.multiply();
  is<Gather>(pass.primitive) ? small.gather() : small.map();
}

}  // namespace weft::detail::cpu::codegen
