#include "weft/array/cpu/codegen/lower/bundle.h"

#include <algorithm>
#include <array>

#include "weft/array/cpu/loops/loops.h"

namespace weft::detail::cpu::codegen {
namespace {

constexpr int kResultSlot = kMaxArity;
static_assert(kResultSlot < Frame::kSlots);

int bytes_of(DType dtype) { return static_cast<int>(dtype.itemsize()); }

Place moved(Place place, int elements, DType dtype) {
  place.displacement += elements * bytes_of(dtype);
  return place;
}

Place slot_in_frame(Builder& builder, int slot) {
  return {.base = builder.frame(), .displacement = slot * Frame::kSlotBytes};
}

}  // namespace

Type lane_type(DType dtype) {
  if (dtype == float32) return Type::kFloat32;
  if (dtype == float64) return Type::kFloat64;
  return dtype.itemsize() == 8 ? Type::kInt64 : Type::kInt32;
}

Value Lanes::real_from(int first, Type type) const {
  if (!count_ && first + builder_->lanes(type) <= size_) return {};
  const Type bits = bits_type(type);
  return builder_->constant(bits, [first](int lane) { return first + lane; }) <
         (count_ ? builder_->compute(Op::kSplat, bits, {count_}) : builder_->integer(bits, size_));
}

Bundle Lanes::repeat(DType dtype, Value vector) const {
  return {dtype, SmallVector<Value, 4>(vectors(vector.type), vector)};
}

Bundle Lanes::load(DType dtype, const Place& place) const {
  if (size_ == 1) return {dtype, {load_one(dtype, place)}};
  const Type type = lane_type(dtype);
  Bundle bundle = {dtype};
  for (int first = 0; first < size_; first += builder_->lanes(type)) {
    bundle.vectors.push_back(builder_->load(Op::kLoad, type, bytes_of(dtype), is_signed(dtype),
                                            moved(place, first, dtype), real_from(first, type)));
  }
  return bundle;
}

void Lanes::store(const Bundle& bundle, const Place& place, Op op) const {
  const int bytes = bytes_of(bundle.dtype);
  if (size_ == 1) return builder_->store(Op::kStoreOne, bundle.vectors[0], bytes, place);
  for (int first = 0; const Value vector : bundle.vectors) {
    builder_->store(op, vector, bytes, moved(place, first, bundle.dtype),
                    real_from(first, vector.type));
    first += builder_->lanes(vector.type);
  }
}

Value Lanes::any(const Bundle& masks) const {
  Value all;
  for (int first = 0; Value mask : masks.vectors) {
    if (const Value real = real_from(first, mask.type)) mask = mask & real;
    all = all ? all | mask : mask;
    first += builder_->lanes(mask.type);
  }
  return all;
}

// Whole vectors go both ways, which lets the processor forward them.
void Lanes::hand_over(const Bundle& bundle, int slot) const {
  Lanes(*builder_, bundle.vectors.size() * builder_->lanes(bundle.type()))
      .store(bundle, slot_in_frame(*builder_, slot));
}

Bundle Lanes::by_interpreter(ScalarOp op, std::span<const Bundle> operands, DType result) const {
  for (int slot = 0; const Bundle& operand : operands) hand_over(operand, slot++);
  builder_->call([loop = find_loop(op, operands.back().dtype, result), size = size_](Frame& frame) {
    std::array<Values, kMaxArity> values;
    for (int slot = 0; slot < kMaxArity; ++slot) values[slot] = {frame.slots[slot], false};
    loop(values.data(), frame.slots[kResultSlot], size);
  });
  return Lanes(*builder_, size_).load(result, slot_in_frame(*builder_, kResultSlot));
}

void Lanes::by_interpreter_if(const Bundle& masks, ScalarOp op, const Bundle& operand,
                              Bundle& result) const {
  SmallVector<Value*, 8> changed;
  for (Value& vector : result.vectors) changed.push_back(&vector);
  const Branch rarely(any(masks), {}, changed);
  std::ranges::copy(by_interpreter(op, {&operand, 1}, result.dtype).vectors,
                    result.vectors.begin());
}

Value load_one(DType dtype, const Place& place) {
  return place.base.builder->load(Op::kLoadOne, lane_type(dtype), bytes_of(dtype), is_signed(dtype),
                                  place);
}

}  // namespace weft::detail::cpu::codegen
