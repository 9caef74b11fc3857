#include "weft/array/cpu/codegen/lower/tile_kernel.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "weft/array/cpu/codegen/lower/cast.h"
#include "weft/array/cpu/codegen/lower/evaluation.h"
#include "weft/array/cpu/codegen/lower/ops.h"
#include "weft/array/cpu/codegen/lower/packing.h"
#include "weft/array/cpu/interpreter/fold_order.h"
#include "weft/array/cpu/loops/loops.h"

namespace weft::detail::cpu::codegen {
namespace {

using enum Operand::Kind;

// Several vectors go through the program together, so that each op has others to overlap with. That
// stops at these many, or at a length that would take too long to generate.
constexpr int kMostUnrolling = 4;
constexpr int64_t kMostUnrolledInstructions = 2000;

int unrolling_for(int64_t instructions) {
  const auto fitting = static_cast<unsigned>(kMostUnrolledInstructions / instructions);
  return static_cast<int>(std::bit_floor(std::clamp<unsigned>(fitting, 1, kMostUnrolling)));
}

class TileKernel {
 public:
  TileKernel(const Pass& pass, const TileOperands& operands, const Target& target)
      : pass_(pass),
        operands_(operands),
        builder_(target),
        evaluate_(pass),
        narrowest_(builder_.lanes(Type::kInt32)),
        columns_(builder_.parameter(TileParameters::kColumns)),
        uniforms_(operands.arguments.size()) {}

  Lowered write(Ending ending) && {
    load_uniforms(kConstant);
    if (ending == Ending::kFoldColumns) {
      for_all_columns(builder_.word(0), [&](const Lanes& lanes) { fold_columns(lanes); });
    } else if (ending == Ending::kFoldRows) {
      for_rows({}, [&] { fold_row(); });
    } else {
      for_rows({}, [&] { map_row(ending); });
    }
    return std::move(builder_).finish();
  }

 private:
  Value in_this_row(int pointer) {
    return builder_.parameter(TileParameters::address(pointer)) +
           row_ * builder_.parameter(TileParameters::row_bytes(pointer));
  }

  Value start_of(const Operand& operand) {
    if (operand.kind == kConstant)
      return builder_.parameter(TileParameters::address(operand.pointer));
    if (operand.kind != kGathered) return in_this_row(operand.pointer);
    return slab_of(operand, /*ahead=*/0);
  }

  Value slab_of(const Operand& operand, int ahead) {
    const Place entry = {.base = in_this_row(operand.pointer),
                         .displacement = ahead * int{sizeof(intptr_t)},
                         .is_constant = true};
    return builder_.load(Op::kLoad, Type::kWord, sizeof(intptr_t), /*is_signed=*/false, entry) +
           in_this_row(operand.pointer + 1);
  }

  // A store that straddles two cache lines takes several times as long.
  void map_row(Ending ending) {
    const auto body = [&](const Lanes& lanes) {
      const std::vector<Bundle> results = evaluate(lanes);
      if (operands_.indexed) return pick(lanes, results, ending);
      ending == Ending::kStore ? store(lanes, results) : accumulate(lanes, results);
    };
    if (ending != Ending::kStore) return for_all_columns(builder_.word(0), body);
    int leader = 0;
    while (leader < pass_.results.size() && !can_stream(leader)) ++leader;
    if (leader == pass_.results.size()) {
      return for_all_columns(builder_.word(0), body);
    }
    const Value head = ((builder_.word(0) - start_of(operands_.outputs[leader])) &
                        builder_.parameter(TileParameters::kAlignment)) >>
                       std::countr_zero<uint64_t>(dtype_of(leader).itemsize());
    const Value all = columns_;
    Value range[] = {builder_.word(0), head};
    builder_.loop(builder_.word(0), builder_.word(2), 1, range, [&](Value) {
      columns_ = range[1];
      for_all_columns(range[0], body);
      range[0] = std::exchange(range[1], all);
    });
    columns_ = all;
  }

  bool can_stream(int output) const {
    return builder_.target().controls_caches() &&
           is_wide_output(operands_.outputs[output], dtype_of(output));
  }

  void load_uniforms(Operand::Kind kind) {
    for (int i = 0; const Operand& operand : operands_.arguments) {
      if (operand.kind == kind)
        uniforms_[i] = load_one(pass_.arguments[i].dtype, {start_of(operand)});
      ++i;
    }
  }

  // Takes `size` columns at a time from `first` on while there are so many, or with `to_end` also
  // when there are fewer. Returns the next column.
  Value for_columns(Value first, int size, bool to_end, std::span<Value> carried,
                    FunctionRef<void(const Lanes&)> body) {
    const Value end = to_end ? columns_ : columns_ - builder_.word(size - 1);
    return builder_.loop(first, end, size, carried, [&](Value column) {
      column_ = column;
      body(Lanes(builder_, size, to_end ? columns_ - column : Value()));
    });
  }

  int unrolling() const {
    if (operands_.indexed) return 2;
    const auto varies = [&](int i) { return operands_.arguments[i].kind >= kDense; };
    const auto fitting =
        static_cast<unsigned>(builder_.target().registers() * 5 / 4 / evaluate_.pressure(varies));
    return std::min<int>(unrolling_for(estimate_instructions(pass_)),
                         std::bit_floor(std::max(fitting, 1U)));
  }

  void for_rows(std::span<Value> carried, FunctionRef<void()> body) {
    const Value rows = builder_.parameter(TileParameters::kRows);
    builder_.loop(builder_.word(0), rows, 1, carried, [&](Value row) {
      row_ = row;
      load_uniforms(kPerRow);
      body();
    });
  }

  void for_all_columns(Value first, FunctionRef<void(const Lanes&)> body) {
    const int vectors = unrolling();
    Value next = for_columns(first, vectors * narrowest_, /*to_end=*/false, {}, body);
    if (vectors > 2 && !builder_.target().has_mask_registers()) {
      next = for_columns(next, narrowest_, /*to_end=*/false, {}, body);
    }
    for_columns(next, narrowest_, /*to_end=*/true, {}, body);
  }

  void fold_columns(const Lanes& lanes) {
    const auto place_of = [&](int i) {
      return Place{builder_.parameter(TileParameters::address(operands_.outputs[i].pointer)),
                   column_};
    };
    std::vector<Value> totals;
    for (int i = 0; i < pass_.results.size(); ++i) {
      const Bundle before = lanes.load(dtype_of(i), place_of(i));
      totals.insert(totals.end(), before.vectors.begin(), before.vectors.end());
    }
    for_rows(totals, [&] {
      const std::vector<Bundle> terms = evaluate(lanes);
      update_totals(lanes, totals,
                    [&](int i, const Bundle& total) { return combine(lanes, i, total, terms[i]); });
    });
    update_totals(lanes, totals, [&](int i, const Bundle& total) {
      lanes.store(total, place_of(i));
      return total;
    });
  }

  DType dtype_of(int result) const { return pass_.program[pass_.results[result]].dtype; }

  Bundle combine(const Lanes& lanes, int result, const Bundle& a, const Bundle& b) const {
    return apply(lanes, scalar_op_of(pass_.reduction(result)), a, b);
  }

  // `totals` has a bundle for each result, which `update` replaces.
  void update_totals(const Lanes& lanes, std::span<Value> totals,
                     FunctionRef<Bundle(int result, const Bundle&)> update) const {
    for (int i = 0; i < pass_.results.size(); ++i) {
      Bundle total = {dtype_of(i)};
      total.vectors.append(totals.first(lanes.vectors(lane_type(total.dtype))));
      std::ranges::copy(update(i, total).vectors, totals.begin());
      totals = totals.subspan(total.vectors.size());
    }
  }

  void fold_row() {
    const Lanes chains(builder_, kRowChains);
    std::vector<Value> totals;
    for (int i = 0; i < pass_.results.size(); ++i) {
      const Type type = lane_type(dtype_of(i));
      totals.resize(totals.size() + chains.vectors(type),
                    builder_.integer(type, identity_bits(pass_.reduction(i), dtype_of(i))));
    }
    const auto body = [&](const Lanes& lanes) {
      const std::vector<Bundle> terms = evaluate(lanes);
      update_totals(lanes, totals, [&](int i, const Bundle& total) {
        Bundle after = combine(lanes, i, terms[i], total);
        for (int k = 0; k < after.vectors.size() && lanes.count(); ++k) {
          const Value real = lanes.real_from(k * builder_.lanes(after.type()), after.type());
          after.vectors[k] = select(real, after.vectors[k], total.vectors[k]);
        }
        return after;
      });
    };
    const Value rest = for_columns(builder_.word(0), kRowChains, /*to_end=*/false, totals, body);
    for_columns(rest, kRowChains, /*to_end=*/true, totals, body);

    const Packing packing(builder_);
    update_totals(chains, totals, [&](int i, const Bundle& total) {
      Elements lanes;
      append_lanes(lanes, total.vectors, kRowChains);
      lanes = packing.fold_halves(total.dtype, scalar_op_of(pass_.reduction(i)), lanes, 1,
                                  /*pads=*/true);
      Lanes(builder_, 1)
          .store(packing.pack(lanes, total.dtype)[0], {start_of(operands_.outputs[i])});
      return total;
    });
  }

  std::vector<Bundle> evaluate(const Lanes& lanes) {
    std::map<int, Bundle> fields;
    return evaluate_(lanes, [&](int argument) {
      const Operand& operand = operands_.arguments[argument];
      const DType dtype = pass_.arguments[argument].dtype;
      if (operand.kind == kGathered) prefetch_slab(lanes, operand, dtype);
      if (operand.kind == kDense || operand.kind == kGathered)
        return lanes.load(dtype, {start_of(operand), column_});
      if (operand.kind != kInterleaved) return lanes.repeat(dtype, uniforms_[argument]);
      if (!fields.contains(argument)) deinterleave(lanes, operand, dtype, fields);
      return fields.at(argument);
    });
  }

  // The hardware cannot guess which slab comes next.
  void prefetch_slab(const Lanes& lanes, const Operand& operand, DType dtype) {
    const auto itemsize = static_cast<int>(dtype.itemsize());
    for (int offset = 0; offset < lanes.size() * itemsize && builder_.target().controls_caches();
         offset += kCacheLine) {
      builder_.prefetch(itemsize, {slab_of(operand, kSlabsAhead), column_, offset});
    }
  }

  // The places are computed in vectors, and the elements then move one by one.
  void pick(const Lanes& lanes, const std::vector<Bundle>& results, Ending ending) {
    const auto& [dtype, layout, op] = *operands_.indexed;
    const Value zero = builder_.integer(Type::kInt64, 0);
    Bundle places = lanes.repeat(int64, zero);
    for (int axis = 0; axis < layout.shape.size(); ++axis) {
      const Value extent = builder_.loaded_integer(layout.shape[axis]);
      const Value stride =
          layout.strides[axis] != 1 ? builder_.loaded_integer(layout.strides[axis]) : Value();
      const auto add = [&](Value place, Value index) {
        index = select(index < zero, index + extent, index);
        if (stride) index = index * stride;
        return axis == 0 ? index : place + index;
      };
      places = places.map(int64, add, results[axis]);
    }
    lanes.hand_over(places, 0);
    if (ending == Ending::kScatter) lanes.hand_over(cast(lanes, results.back(), dtype), 1);

    const Lanes one(builder_, 1);
    const Value base = builder_.parameter(TileParameters::address(operands_.indexed_pointer));
    const auto itemsize = static_cast<int>(dtype.itemsize());
    // That of lane `counter + lane`.
    const auto move = [&](Value counter, int lane) {
      const Place in_slot = {builder_.frame(), counter, 8 * lane};
      const Place there = {base,
                           builder_.load(Op::kLoad, Type::kWord, 8, /*is_signed=*/true, in_slot)};
      if (ending == Ending::kGather) {
        const Value column = counter ? column_ + counter : column_;
        return one.store(one.load(dtype, there),
                         {start_of(operands_.outputs[0]), column, itemsize * lane});
      }
      const Bundle update =
          one.load(dtype, {builder_.frame(), counter, Frame::kSlotBytes + itemsize * lane});
      one.store(op == ScalarOp::kCopy ? update : apply(one, op, one.load(dtype, there), update),
                there);
    };
    if (!lanes.count()) {
      for (int lane = 0; lane < lanes.size(); ++lane) move({}, lane);
      return;
    }
    builder_.loop(builder_.word(0), builder_.word(lanes.size()), 1, {}, [&](Value lane) {
      builder_.continue_if_less(lane, lanes.count());
      move(lane, 0);
    });
  }

  // Where element `first` of an interleaved operand's fields is, counted from this column's.
  Place field_place(const Operand& operand, int first, DType dtype) {
    return {start_of(operand), column_ * builder_.word(operand.stride),
            first * static_cast<int>(dtype.itemsize())};
  }

  // One vector of those, which end `gap` short of the last real column's last field.
  Lanes field_lanes(const Lanes& lanes, const Operand& operand, int first, int gap, Type type) {
    if (!lanes.count()) return {builder_, builder_.lanes(type)};
    return {builder_, builder_.lanes(type),
            lanes.count() * builder_.word(operand.stride) - builder_.word(first + gap)};
  }

  // Loads every argument that has the operand's pointer.
  void deinterleave(const Lanes& lanes, const Operand& operand, DType dtype,
                    std::map<int, Bundle>& fields) {
    std::map<int, int> members;
    int gap = operand.stride;
    for (int i = 0; const Operand& other : operands_.arguments) {
      if (other.pointer == operand.pointer) {
        members[i] = other.field;
        gap = std::min(gap, other.stride - 1 - other.field);
      }
      ++i;
    }
    const Type type = lane_type(dtype);
    const int width = builder_.lanes(type);
    for (int column = 0; column < lanes.size(); column += width) {
      const int start = column * operand.stride;
      const int length = width * operand.stride - gap;
      Elements memory(length);
      for (int next = 0; next < length; next += width) {
        // The last ends with the last field that is wanted, since the array may end there too.
        const int first = std::min(next, length - width);
        const Bundle loaded = field_lanes(lanes, operand, start + first, gap, type)
                                  .load(dtype, field_place(operand, start + first, dtype));
        for (int i = next; i < first + width; ++i) memory[i] = {loaded.vectors[0], i - first};
      }
      Elements wanted;
      for (const auto& [argument, field] : members) {
        for (int i = 0; i < width; ++i) wanted.push_back(memory[i * operand.stride + field]);
      }
      const SmallVector<Value, 4> vectors = route(wanted, type);
      for (int i = 0; const auto& [argument, field] : members) {
        fields.try_emplace(argument, Bundle{dtype}).first->second.vectors.push_back(vectors[i++]);
      }
    }
  }

  // Stores every output that has the operand's pointer.
  void interleave(const Lanes& lanes, const Operand& operand, const std::vector<Bundle>& results) {
    std::vector<const Bundle*> fields(operand.stride);
    for (int i = 0; const Operand& other : operands_.outputs) {
      if (other.pointer == operand.pointer) fields[other.field] = &results[i];
      ++i;
    }
    const DType dtype = fields[0]->dtype;
    const Type type = lane_type(dtype);
    const int width = builder_.lanes(type);
    for (int part = 0, first = 0; part < lanes.vectors(type); ++part) {
      Elements memory;
      for (int lane = 0; lane < width; ++lane) {
        for (const Bundle* field : fields) memory.push_back({field->vectors[part], lane});
      }
      for (const Value vector : route(memory, type)) {
        field_lanes(lanes, operand, first, 0, type)
            .store({dtype, {vector}}, field_place(operand, first, dtype));
        first += width;
      }
    }
  }

  void store(const Lanes& lanes, const std::vector<Bundle>& results) {
    SmallVector<int, 8> streamable;
    for (int i = 0; const Operand& output : operands_.outputs) {
      if (output.kind == kInterleaved) {
        if (output.field == 0) interleave(lanes, output, results);
      } else if (can_stream(i) && !lanes.count()) {
        streamable.push_back(i);
      } else {
        lanes.store(results[i], {start_of(output), column_});
      }
      ++i;
    }
    if (streamable.empty()) return;
    std::vector<Place> places;
    for (const int i : streamable) places.push_back({start_of(operands_.outputs[i]), column_});
    const auto store_if_less = [&](Value a, Value b, Op op) {
      const Branch branch(a, b);
      for (int k = 0; const int i : streamable) lanes.store(results[i], places[k++], op);
    };
    const Value streams = builder_.parameter(TileParameters::kStreams);
    store_if_less(builder_.word(0), streams, Op::kStream);
    store_if_less(streams, builder_.word(1), Op::kStore);
  }

  void accumulate(const Lanes& lanes, const std::vector<Bundle>& results) {
    for (int i = 0; const Bundle& terms : results) {
      const Place totals = {start_of(operands_.outputs[i]), column_};
      lanes.store(combine(lanes, i++, lanes.load(terms.dtype, totals), terms), totals);
    }
  }

  const Pass& pass_;
  const TileOperands& operands_;
  Builder builder_;
  const Evaluation evaluate_;
  const int narrowest_;          // The fewest columns that are taken at a time.
  Value columns_;                // Where those end that are being taken.
  std::vector<Value> uniforms_;  // For each argument that is the same along a row.
  Value row_;
  Value column_;
};

}  // namespace

Lowered lower_tile_kernel(const Pass& pass, const TileOperands& operands, Ending ending,
                          const Target& target) {
  // Each element that is picked takes a vector of its own, and the widest cost the most.
  const int widest = operands.indexed ? 32 : target.vector_bytes;
  return TileKernel(pass, operands, {target.set, std::min(widest, target.vector_bytes)})
      .write(ending);
}

int64_t estimate_tile_kernel(const Pass& pass, Ending ending, const Target& target) {
  const int64_t instructions = estimate_instructions(pass);
  if (ending == Ending::kFoldRows) return instructions * 2 * kRowChains * 4 / target.vector_bytes;
  return instructions * (unrolling_for(instructions) + 1);
}

}  // namespace weft::detail::cpu::codegen
