#include "weft/tests/array/cpu/codegen/random_program.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "weft/array/prim.h"
#include "weft/graph/loops.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::Reduction;
using detail::ScalarOp;

int64_t size_of(const Shape& shape) { return detail::element_count(shape); }

}  // namespace

Arrays make_inputs(int64_t size, int rarity) {
  constexpr double kSpecial[] = {0.0,    -0.0,   NAN,    INFINITY, -INFINITY, 1e-40,  1e-310,
                                 3e38,   -1e300, 0x1p31, -0x1p31,  0x1p52,    0x1p63, 0x1.8p63,
                                 65520., 1e-6,   -88.5,  710.0,    1e7,       1,      -1};
  std::mt19937_64 engine(rarity);
  const ScopedContext scope({.precision = Precision::numpy});
  Arrays inputs;
  for (const DType dtype : kDTypes) {
    std::vector<double> reals(size);
    std::vector<int64_t> integers(size);
    for (int64_t i = 0; i < size; ++i) {
      const bool is_special = engine() % rarity == 0;
      const double usual = static_cast<double>(engine() >> 11) * 0x1p-50 - 4;
      reals[i] = is_special ? kSpecial[engine() % std::size(kSpecial)] : usual;
      const auto bits = static_cast<int64_t>(engine());
      const int64_t edge = (uint64_t{1} << (8 * dtype.itemsize() - 1)) - engine() % 2;
      integers[i] = !is_special ? bits % 12 : bits % 3 == 0 ? edge : bits >> engine() % 48;
    }
    const Array made = dtype.kind() == 'f' ? array(reals)
                       : dtype == bool_    ? array(reals) > 0
                                           : array(integers);
    eval(inputs.emplace_back(prim::cast(made, dtype)));
  }
  return inputs;
}

Array without_nans(const Array& x) {
  return x.dtype().kind() == 'f'
             ? prim::select(x != x, prim::constant(77, x.dtype(), x.device()), x)
             : x;
}

Array RandomProgram::made(Array x) const {
  if (is_stepwise_) eval(x);
  return x;
}

DType RandomProgram::any_dtype() {
  return below(2) == 0 ? one_of({float32, float32, float64, int32})
                       : kDTypes[below(std::size(kDTypes))];
}

// Half of them end where their memory does.
Array RandomProgram::input(const Shape& shape, DType dtype) {
  const Array& all = inputs_[std::ranges::find(kDTypes, dtype) - kDTypes];
  const int64_t step = below(6) == 0 && 5 * size_of(shape) < all.size() ? 2 + below(4) : 1;
  const int64_t length = (size_of(shape) - 1) * step + 1;
  const int64_t spare = all.size() - length;
  const int64_t start = below(2) == 0 ? spare : below(spare + 1);
  return all(slice(start, start + length, step)).reshape(shape);
}

// Something that broadcasts to `x`.
Array RandomProgram::partner(const Array& x) {
  const Array& earlier = values_[below(std::ssize(values_))];
  if (earlier.shape() == x.shape() && below(3) > 0) return earlier;
  Shape shape = x.shape();
  const bool broadcasts = below(2) == 0;
  for (int64_t& extent : shape) extent = broadcasts && below(2) == 0 ? 1 : extent;
  return input(shape, below(5) == 0 ? any_dtype() : x.dtype());
}

Array RandomProgram::compute(const Array& x) {
  using enum ScalarOp;
  const auto any = static_cast<ScalarOp>(below(std::size(detail::kBackendOps)));
  const ScalarOp op = below(2) == 0 ? any : one_of({kAdd, kSubtract, kMultiply, kCast, kSelect});
  const Array other = partner(x);
  const DType dtype = any_dtype();
  if (op == kCast) return prim::cast(x, dtype);
  if (op == kSelect) {
    const Array flags = prim::map(one_of({kLess, kEqual}), partner(x), other);
    return prim::select(below(2) == 0 ? flags : flags ^ (x != other), x, other);
  }
  if (op == kBitcast) {
    const bool fits = dtype.itemsize() == x.dtype().itemsize() && dtype != bool_;
    return fits ? prim::bitcast(without_nans(x), dtype) : x;
  }
  if (op == kThreefry) return prim::threefry(prim::cast(other, uint64), prim::cast(x, uint64));
  if (op == kCheckRange) return prim::check_index(prim::cast(prim::cast(x, int16), int64), 0, 200);
  try {
    if (info(op).arity == 1) return prim::map(op, x);
    return prim::map(op, x, op == kCopysign ? without_nans(other) : other);
  } catch (const DTypeError&) {
    return x;
  }
}

Array RandomProgram::rearrange(const Array& x) {
  if (x.ndim() == 0) return x;
  const int axis = below(2) == 0 ? x.ndim() - 1 : below(x.ndim());
  const int64_t extent = x.shape(axis);
  if (extent < 2) return x;
  const int64_t cut = 1 + below(std::min<int64_t>(extent - 1, 3));
  const Array front = prim::slice_axis(x, axis, 0, cut);
  const Array back = prim::slice_axis(x, axis, cut, extent);
  switch (below(7)) {
    case 0:
      return prim::swap_axes(x, axis, below(x.ndim()));
    case 1:
      return prim::flip_axis(x, axis);
    case 2:
      return prim::map(ScalarOp::kMaximum, back, prim::slice_axis(x, axis, 0, extent - cut));
    case 3:
      return prim::concatenate(std::vector{back, front}, axis);
    case 4: {
      Array updated = x;
      detail::Subarray region = prim::whole_region(x.ndim());
      region.start[axis] = below(cut + 1);
      prim::update_slice(updated, region, made(prim::cast(compute(back), x.dtype())));
      return updated;
    }
    default:
      return prim::map(ScalarOp::kMinimum, x, prim::cast(reduce(x, /*keepdims=*/true), x.dtype()));
  }
}

Array RandomProgram::reduce(const Array& x, bool keepdims) {
  using enum Reduction;
  detail::Dims axes;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (below(3) < (axis == x.ndim() - 1 ? 2 : 1)) axes.push_back(axis);
  }
  const Reduction reduction =
      one_of({kSum, kSum, kSum, kSum, kProd, kMin, kMax, kFmin, kFmax, kArgMax});
  return made(prim::reduce(reduction, x, axes, keepdims));
}

Array RandomProgram::multiply(const Array& x) {
  if (x.ndim() == 0) return x;
  const DType dtype = one_of({float32, float32, float64, int64});
  const Array matrix = prim::cast(x, dtype).reshape({-1, x.shape(-1)});
  const int64_t columns = std::min<int64_t>(
      one_of({1, 2, 5, 40}), inputs_[0].size() / std::max(matrix.shape(0), matrix.shape(1)));
  return made(prim::matmul(matrix, input({matrix.shape(1), columns}, dtype)));
}

// Some count from the end.
Array RandomProgram::indices_into(const Array& x, int axis, int64_t count) {
  const int64_t extent = x.shape(axis);
  const Array raw = prim::cast(input({count}, int32), int64);
  return prim::check_index(raw % (2 * extent) - extent, axis, extent);
}

Array RandomProgram::gather(const Array& x) {
  if (x.ndim() == 0) return x;
  const int axis = below(2) == 0 ? 0 : below(x.ndim());
  const Array indices[] = {indices_into(x, axis, 1 + below(x.shape(axis)))};
  return made(prim::gather(x, indices, axis));
}

Array RandomProgram::scatter(const Array& x) {
  using enum detail::Combine;
  if (x.ndim() == 0) return x;
  const Array updates = below(2) == 0 ? x.reshape(-1) : x;
  Shape shape = updates.shape();
  shape[0] = 1 + below(std::min(shape[0], one_of<int64_t>({30, INT32_MAX})));
  Array base = input(shape, x.dtype());
  const Array indices[] = {indices_into(base, 0, updates.shape(0))};
  prim::scatter(base, indices, 0, updates, one_of({kSet, kAdd, kAdd, kMin, kMax}));
  return base;
}

Array RandomProgram::consume(const Array& x) {
  switch (below(10)) {
    case 0:
      return x.ndim() == 0 ? x : prim::scan(Reduction::kSum, x, below(x.ndim()));
    case 1:
      return below(2) == 0 ? compute(multiply(x)) : reduce(multiply(x), /*keepdims=*/false);
    case 2:
      return compute(gather(x));
    case 3:
      return reduce(gather(x), /*keepdims=*/false);
    case 4:
      return scatter(x);
    case 5:
    case 6:
      return x;
    default:
      return reduce(x, /*keepdims=*/false);
  }
}

Arrays RandomProgram::straight(std::initializer_list<Shape> shapes) {
  values_ = {input(one_of(shapes), any_dtype())};
  for (int left = 1 + below(one_of({3, 12, 40})); left > 0; --left) {
    const Array last = values_.back();
    values_.push_back(made(below(4) == 0 ? rearrange(last) : compute(last)));
  }
  Arrays results = {consume(values_.back())};
  while (below(3) == 0) results.push_back(consume(values_[below(std::ssize(values_))]));
  return results;
}

// The next value of `carry`.
Array RandomProgram::step(const Array& carry, const Array& slice, bool may_nest) {
  const Arrays outer = std::exchange(values_, {carry, slice});
  Array x = below(2) == 0 ? carry : prim::map(ScalarOp::kMaximum, carry, slice);
  for (int left = 1 + below(8); left > 0; --left) {
    const int choice = below(12);
    if (choice == 0 && may_nest) {
      const RandomProgram before = *this;
      const auto inner = [&](const Array&, const Array& y) {
        return RandomProgram(before).step(y, y, /*may_nest=*/false);
      };
      x = fori_loop(0, 3, inner, x);
    } else {
      x = choice < 3 ? rearrange(x) : choice < 6 ? consume(x) : compute(x);
    }
    values_.push_back(x);
  }
  values_ = outer;
  // Repeats or cuts it to the carry's shape.
  const Array flat = prim::cast(x, carry.dtype()).reshape(-1);
  const Array enough = prim::broadcast(flat, {carry.size() / flat.size() + 1, flat.size()});
  return prim::slice_axis(enough.reshape(-1), 0, 0, carry.size()).reshape(carry.shape());
}

Arrays RandomProgram::loop() {
  const Shape shape =
      one_of<Shape>({{}, {3}, {2, 2}, {4, 4}, {12}, {5, 3}, {37}, {3, 20}, {19, 7}, {2, 3, 4}});
  const DType dtype = any_dtype();
  const Arrays start = {input(shape, dtype), input(shape, dtype), input(shape, any_dtype())};
  Shape stacked = shape;
  stacked.insert_at(0, 1 + below(6));
  const Array slices = input(stacked, dtype);
  const bool is_while = below(4) == 0;
  const bool reverse = below(2) == 0;
  // A body may be traced more than once.
  const RandomProgram before = *this;
  const auto body = [&](const Arrays& carry, const Array& slice) {
    RandomProgram own = before;
    const Array first = own.step(carry[0], slice, /*may_nest=*/true);
    const Arrays next = {carry[1], first, own.step(carry[2], first, /*may_nest=*/false)};
    return std::pair(next, first);
  };
  if (!is_while) {
    auto [results, outputs] = scan(body, start, slices, {.reverse = reverse});
    results.push_back(outputs);
    return results;
  }
  using State = std::pair<Array, Arrays>;
  const auto goes_on = [&](const State& state) { return state.first < stacked[0]; };
  const auto advance = [&](const State& state) {
    return State(state.first + 1, body(state.second, slices(state.first)).first);
  };
  return while_loop(goes_on, advance, State(zeros({}, int32), start)).second;
}

}  // namespace weft::testing
