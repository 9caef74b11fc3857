#include "weft/array/schedule/unroll.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "weft/array/schedule/boxes.h"

namespace weft::detail {
namespace {

// More than this takes long to compile, and more registers than a thread has.
constexpr int64_t kMostCost = 4096;
constexpr int64_t kCostOfAFunction = 24;
constexpr int kMostAccesses = 256;

int64_t cost_of(const Pass& pass) {
  int64_t cost = 0;
  for (const Instruction& instruction : pass.program) {
    const bool is_function =
        instruction.kind == Instruction::Kind::kMap && !is_cheap(Map{instruction.map.op});
    cost += is_function ? kCostOfAFunction : 1;
  }
  return cost;
}

// What one row sees of an argument or an output.
struct RowAccess {
  int buffer;
  DType dtype;
  Layout layout;  // Of the first row, over the domain that is left to it.
  int64_t stride;
};

// The arguments of a pass, and then its outputs.
using RowAccesses = SmallVector<RowAccess, 8>;

// With the axes in [begin, end) counting the rows, if one stride can step through them.
std::optional<RowAccesses> by_rows(const Pass& pass, int begin, int end) {
  RowAccesses accesses;
  const auto add = [&](const Argument& argument, int buffer) {
    Layout layout = argument.layout.broadcast_to(pass.domain);
    const Layout rows = layout.axes(begin, end).collapsed();
    std::fill(layout.shape.begin() + begin, layout.shape.begin() + end, 1);
    accesses.push_back({buffer, argument.dtype, layout, begin < end ? rows.strides[0] : 0});
    return rows.shape.size() == 1;
  };
  for (int i = 0; i < pass.reads.size(); ++i) {
    if (!add(pass.arguments[i], pass.reads[i])) return std::nullopt;
  }
  for (int i = 0; i < pass.writes.size(); ++i) {
    if (!add(pass.outputs[i], pass.writes[i])) return std::nullopt;
    if (begin < end && accesses.back().stride == 0) return std::nullopt;
  }
  return accesses;
}

class Unroller {
 public:
  Unroller(std::span<const Pass> passes, int64_t rows, int64_t most_points)
      : rows_(rows), most_points_(most_points), result_(Map{ScalarOp::kCopy}, {rows}) {
    for (const Pass& pass : passes) written_.insert(pass.writes.begin(), pass.writes.end());
  }

  // Returns whether it could. The pass has no cuts.
  bool add(const Pass& pass) {
    const bool is_fold = is<Reduce>(pass.primitive) && !finds_position(pass.reduction(0));
    if (!is_fold && !is<Map>(pass.primitive)) return false;
    for (int begin = 0; begin < pass.domain.size() && rows_ > 1; ++begin) {
      for (int end = begin + 1; end <= pass.domain.size(); ++end) {
        const bool has_rows = element_count(sub_shape(pass.domain, begin, end)) == rows_;
        if (has_rows && try_to_add(pass, begin, end)) return true;
      }
    }
    return try_to_add(pass, 0, 0);
  }

  std::optional<Pass> finish(FunctionRef<bool(int)> is_kept) && {
    for (const auto& [element, value] : values_) {
      const auto [buffer, place] = element;
      if (!is_kept(buffer)) continue;
      result_.results.push_back(value);
      result_.outputs.push_back(column(result_.program[value].dtype, place, strides_.at(buffer)));
      result_.writes.push_back(buffer);
    }
    if (result_.arguments.size() + result_.outputs.size() > kMostAccesses) return std::nullopt;
    return std::move(result_);
  }

 private:
  using Element = std::pair<int, int64_t>;  // A buffer, and a place in it for the first row.

  bool try_to_add(const Pass& pass, int begin, int end) {
    const std::optional<RowAccesses> accesses = by_rows(pass, begin, end);
    if (!accesses) return false;
    const int64_t points = element_count(accesses->back().layout.shape);
    const bool is_short = points <= most_points_ && points * cost_of(pass) <= kMostCost - cost_ &&
                          result_.arguments.size() <= kMostAccesses;
    if (!is_short || !claim(*accesses, points)) return false;
    cost_ += points * cost_of(pass);
    std::map<Element, int> made;
    for (int64_t point = 0; point < points; ++point) add_point(pass, *accesses, point, made);
    for (int i = 0; i < pass.outputs.size(); ++i) {
      for (const auto& [element, value] : made) {
        if (element.first == pass.writes[i]) values_[element] = cast(value, pass.outputs[i].dtype);
      }
    }
    return true;
  }

  // Each element of a written buffer belongs to one row, or the whole buffer to all of them.
  bool claim(const RowAccesses& accesses, int64_t points) {
    std::map<int, int64_t> strides = strides_;
    for (const auto& [buffer, dtype, layout, stride] : accesses) {
      if (!written_.contains(buffer)) continue;
      if (stride < 0 || strides.try_emplace(buffer, stride).first->second != stride) return false;
      for (int64_t point = 0; point < points && stride > 0; ++point) {
        if (layout.locate(point) / stride % rows_ != 0) return false;
      }
    }
    strides_ = std::move(strides);
    return true;
  }

  void add_point(const Pass& pass, const RowAccesses& accesses, int64_t point,
                 std::map<Element, int>& made) {
    SmallVector<int, 32> images;
    for (const Instruction& instruction : pass.program) {
      images.push_back(instruction.has_argument() ? load(accesses[instruction.operands[0]], point)
                                                  : compute(instruction, images));
    }
    for (int i = 0; i < pass.results.size(); ++i) {
      const RowAccess& output = accesses[pass.arguments.size() + i];
      const int value = images[pass.results[i]];
      const auto [total, is_first] =
          made.try_emplace({output.buffer, output.layout.locate(point)}, value);
      if (is_first) continue;
      const DType dtype = result_.program[value].dtype;
      total->second = emit(result_, {Instruction::Kind::kMap,
                                     dtype,
                                     {total->second, value},
                                     {combining_op(pass.reduction(i), dtype)}});
    }
  }

  int load(const RowAccess& access, int64_t point) {
    const int64_t place = access.layout.locate(point);
    const auto known = values_.find({access.buffer, place});
    if (known != values_.end()) return known->second;
    return emit_load(result_, access.buffer, column(access.dtype, place, access.stride));
  }

  // A check keeps its identity, by which its error is found.
  int compute(Instruction instruction, std::span<const int> images) {
    for (int i = 0; i < instruction.arity(); ++i) {
      instruction.operands[i] = images[instruction.operands[i]];
    }
    if (!instruction.map.check) return emit(result_, std::move(instruction));
    result_.program.push_back(std::move(instruction));
    return result_.program.size() - 1;
  }

  int cast(int value, DType dtype) {
    if (result_.program[value].dtype == dtype) return value;
    return emit(result_, {Instruction::Kind::kMap, dtype, {value}, {ScalarOp::kCast}});
  }

  Argument column(DType dtype, int64_t place, int64_t stride) const {
    Argument argument = {dtype, Layout({rows_})};
    argument.layout.strides[0] = stride;
    argument.layout.offset = place;
    return argument;
  }

  int64_t rows_;
  int64_t most_points_;
  Pass result_;
  int64_t cost_ = 0;
  std::set<int> written_;
  std::map<int, int64_t> strides_;  // From row to row, in those of them that have been met.
  std::map<Element, int> values_;   // What has been written so far.
};

}  // namespace

Pass as_sum(const Pass& product) {
  const DType dtype = product.output().dtype;
  Layout a = product.arguments[0].layout;
  Layout b = product.arguments[1].layout;
  const int rank = a.shape.size();
  Shape domain = a.shape;
  domain.insert_at(rank - 1, b.shape.back());
  std::swap(b.strides[rank - 2], b.strides[rank - 1]);
  a.strides.insert_at(rank - 1, 0);
  b.strides.insert_at(rank - 2, 0);
  a.shape = b.shape = domain;

  Pass sum(Reduce{Reduction::kSum, {rank}}, domain, product.output());
  sum.outputs[0].layout.shape.push_back(1);
  sum.outputs[0].layout.strides.push_back(1);
  sum.writes = product.writes;
  sum.arguments = {{dtype, a}, {dtype, b}};
  sum.reads = product.reads;
  using enum Instruction::Kind;
  const DType terms = is_half(dtype) ? float32 : dtype;
  const auto factor = [&](int argument) {
    const int loaded = emit(sum, {kLoad, dtype, {argument}});
    return terms == dtype ? loaded : emit(sum, {kMap, terms, {loaded}, {ScalarOp::kCast}});
  };
  sum.results = {emit(sum, {kMap, terms, {factor(0), factor(1)}, {ScalarOp::kMultiply}})};
  return sum;
}

ScalarOp combining_op(Reduction reduction, DType dtype) {
  using enum ScalarOp;
  const ScalarOp op = scalar_op_of(reduction);
  return dtype != bool_ ? op : op == kMinimum || op == kFmin ? kBitwiseAnd : kBitwiseOr;
}

Dims row_counts(std::span<const Pass> passes, int64_t most_points) {
  const auto size_of = [](const Pass& pass) { return element_count(pass.domain); };
  const Shape& domain = std::ranges::max_element(passes, {}, size_of)->domain;
  Dims counts;
  for (int begin = 0; begin <= domain.size(); ++begin) {
    for (int end = begin; end <= domain.size(); ++end) {
      const int64_t rows = element_count(sub_shape(domain, begin, end));
      const bool is_short = element_count(domain) / rows <= most_points;
      if (is_short && !counts.contains(rows)) counts.push_back(rows);
    }
  }
  std::ranges::sort(counts, std::greater());
  return counts;
}

std::optional<Pass> unroll(std::span<const Pass> passes, int64_t rows, int64_t most_points,
                           FunctionRef<bool(int buffer)> is_kept) {
  Unroller unroller(passes, rows, most_points);
  const auto add = [&](const Pass& pass) { return unroller.add(pass); };
  for (const Pass& pass : passes) {
    if (!(has_cuts(pass) ? std::ranges::all_of(split_into_boxes(pass), add) : add(pass))) {
      return std::nullopt;
    }
  }
  return std::move(unroller).finish(is_kept);
}

}  // namespace weft::detail
