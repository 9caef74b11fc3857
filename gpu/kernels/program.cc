#include "weft/gpu/kernels/program.h"

#include <algorithm>

#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/register_type.h"
#include "weft/gpu/scalar/scalar_ops.h"

namespace weft::detail::gpu {
namespace {

// The op is done in int64, where its result can be checked.
Value apply_checked(ScalarOp op, Values operands, DType dtype,
                    const std::function<Value(Value)>& check) {
  if (dtype == int64) return check(apply_op(op, operands, int64, int64));
  for (Value& operand : operands) operand = scalar::cast(operand, dtype, int64);
  return scalar::cast(check(apply_op(op, operands, int64, int64)), int64, dtype);
}

}  // namespace

Program::Program(Dispatch& dispatch, const Pass& pass, const Held& held)
    : pass_(pass), coordinates_(pass.domain.size(), -1) {
  dispatch.add_work(static_cast<double>(element_count(pass.domain)) * work_of(pass));
  dispatch.option(static_cast<int16_t>(pass.program.size()));
  for (const Instruction& instruction : pass.program) {
    dispatch.option(instruction.kind);
    dispatch.option(instruction.dtype);
    for (const int input : instruction.inputs()) dispatch.option(static_cast<int16_t>(input));
    if (instruction.has_argument()) {
      sources_.push_back(declare_argument(dispatch, instruction, held));
    } else if (instruction.kind == Instruction::Kind::kChoose) {
      sources_.push_back(declare_cut(dispatch, instruction.cut));
    } else {
      dispatch.option(instruction.map.op);
      const auto& check = instruction.map.check;
      sources_.push_back({.check = check ? dispatch.check_range(check) : nullptr});
    }
  }
  dispatch.option(static_cast<int16_t>(pass.results.size()));
  for (const int result : pass.results) dispatch.option(static_cast<int16_t>(result));
  find_conditionals();
}

Program::Source Program::declare_argument(Dispatch& dispatch, const Instruction& instruction,
                                          const Held& held) {
  const int argument = instruction.operands[0];
  const auto& [dtype, layout] = pass_.arguments[argument];
  const bool is_iota = instruction.kind == Instruction::Kind::kPlace;
  if (is_iota) Dispatch::check_count(highest_place(layout));
  Source source = {.loader = held && !is_iota ? held(argument) : nullptr};
  if (is_iota || source.loader) {
    source.number = dispatch.word(layout.offset);
  } else {
    source.elements = dispatch.input(pass_.reads[argument], dtype, layout.offset);
    if (source.elements->is_scalar()) return source;
  }
  source.layout = layouts_.size();
  layouts_.push_back(layout);
  return source;
}

Program::Source Program::declare_cut(Dispatch& dispatch, const Cut& cut) {
  int& coordinate = coordinates_[cut.axis];
  if (coordinate < 0) {
    coordinate = layouts_.size();
    Layout& counting = layouts_.emplace_back(pass_.domain);
    std::ranges::fill(counting.strides, 0);
    counting.strides[cut.axis] = 1;
  }
  return {.number = dispatch.word(cut.position), .layout = dispatch.option(coordinate)};
}

void Program::find_conditionals() {
  for (Source& source : sources_) source.is_conditional = true;
  for (const int result : pass_.results) sources_[result].is_conditional = false;
  for (int value = pass_.program.size() - 1; value >= 0; --value) {
    const Instruction& instruction = pass_.program[value];
    if (sources_[value].is_conditional || instruction.kind == Instruction::Kind::kChoose) continue;
    for (const int input : instruction.inputs()) sources_[input].is_conditional = false;
  }
}

bool Program::is_preloaded(const Source& source) {
  return source.layout >= 0 && (source.elements || source.loader) && !source.is_conditional;
}

Value Program::load(const Source& source, Value place, int lane, Value is_needed) const {
  if (source.elements) {
    return source.is_conditional ? source.elements->load_if(is_needed, place)
                                 : source.elements->load(place);
  }
  const Value from_start = source.number->get() + place;
  if (!source.loader) return convert(from_start, Type::kI64);
  return source.loader(source.is_conditional ? select(is_needed, from_start, 0) : from_start, lane);
}

// For each value, whether the results at this point depend on it.
std::vector<Value> Program::needs_at(std::span<const Value> places) const {
  std::vector<Value> needs;
  needs.reserve(sources_.size());
  for (const Source& source : sources_) needs.emplace_back(!source.is_conditional);
  for (int value = pass_.program.size() - 1; value >= 0; --value) {
    const Instruction& instruction = pass_.program[value];
    const Source& source = sources_[value];
    for (int side = 0; const int input : instruction.inputs()) {
      const bool is_first = side++ == 0;
      if (!sources_[input].is_conditional) continue;
      Value need = needs[value];
      if (instruction.kind == Instruction::Kind::kChoose) {
        const Value is_before = places[source.layout] < *source.number;
        need = need && (is_first ? is_before : !is_before);
      }
      needs[input] = needs[input] || need;
    }
  }
  return needs;
}

// Both sides of a cut are computed, so that no load waits for a branch.
Values Program::compute(std::span<const Value> places, std::span<const Value> preloaded) const {
  const std::vector<Value> needs = needs_at(places);
  std::vector<Value> values;
  auto next_preloaded = preloaded.begin();
  for (const Instruction& instruction : pass_.program) {
    const Source& source = sources_[values.size()];
    const Value is_needed = needs[values.size()];
    Values operands;
    for (const int input : instruction.inputs()) operands.push_back(values[input]);
    if (!preloaded.empty() && is_preloaded(source)) {
      values.push_back(*next_preloaded++);
    } else if (instruction.has_argument()) {
      values.push_back(load(source, source.layout >= 0 ? places[source.layout] : 0, 0, is_needed));
    } else if (instruction.kind == Instruction::Kind::kChoose) {
      values.push_back(select(places[source.layout] < *source.number, operands[0], operands[1]));
    } else {
      const ScalarOp op = instruction.map.op;
      const DType from = pass_.program[instruction.inputs().back()].dtype;
      const auto check = [&](Value value) { return source.check(value, is_needed); };
      values.push_back(source.check ? apply_checked(op, operands, from, check)
                                    : apply_op(op, operands, from, instruction.dtype));
    }
  }
  Values results;
  for (const int result : pass_.results) results.push_back(values[result]);
  return results;
}

Values Program::at(std::span<const Value> places) const { return compute(places, {}); }

void Program::for_each(const QuadWalk::Step& step,
                       const std::function<void(Value lane, const Values& results)>& use) const {
  if (step.width == 1) return use(constant(Type::kU32, 0), at(step.places));
  const auto place_of = [&](int layout, Value lane) {
    return step.places[layout] + lesser(step.count - 1, lane) * step.strides[layout];
  };
  std::vector<QuadVariable> quads;
  for (const Source& source : sources_) {
    if (!is_preloaded(source)) continue;
    const int i = source.layout;
    Quad quad;
    if (source.elements) {
      quad = source.elements->load_quad(step.places[i], step.strides[i], step.count);
    } else {
      for (int lane = 0; lane < kQuad; ++lane)
        quad[lane] = load(source, place_of(i, lane), lane, true);
    }
    quads.emplace_back(quad);
  }
  for_range(0, step.width, 1, [&](Value lane) {
    Values preloaded;
    for (const QuadVariable& quad : quads) preloaded.push_back(quad.pop());
    Values places;
    for (int i = 0; i < layouts_.size(); ++i) places.push_back(place_of(i, lane));
    use(lane, compute(places, preloaded));
  });
}

std::vector<Quad> Program::quads(const QuadWalk::Step& step) const {
  std::vector<QuadVariable> made;
  made.reserve(pass_.results.size());
  for (const int result : pass_.results)
    made.emplace_back(register_type(pass_.program[result].dtype));
  for_each(step, [&](Value, const Values& results) {
    for (int i = 0; i < results.size(); ++i) made[i].push(results[i]);
  });
  std::vector<Quad> quads;
  quads.reserve(made.size());
  for (const QuadVariable& quad : made) quads.push_back(quad.pushed(step.width));
  return quads;
}

Outputs::Outputs(Dispatch& dispatch, const Pass& pass) : pass_(pass) {
  for (int i = 0; const auto& [dtype, layout] : pass.outputs) {
    elements_.push_back(dispatch.output(pass.writes[i++], dtype, layout.offset));
  }
}

Layouts Outputs::after(Layouts layouts) const {
  for (const Argument& output : pass_.outputs) layouts.push_back(output.layout);
  return layouts;
}

void Outputs::store(std::span<const Value> places, const Values& results) const {
  for (int i = 0; const Value place : places.last(elements_.size())) {
    elements_[i].store(place, results[i]);
    ++i;
  }
}

void Outputs::store(const QuadWalk::Step& step, std::span<const Quad> results) const {
  for (int i = 0; i < std::ssize(elements_); ++i) {
    const int64_t at = step.places.size() - std::ssize(elements_) + i;
    if (step.width == 1) {
      elements_[i].store(step.places[at], results[i][0]);
    } else {
      elements_[i].store_quad(step.places[at], step.strides[at], step.count, results[i]);
    }
  }
}

// A load has to find its place first.
double work_of(const Pass& pass) {
  double work = 0;
  for (const Instruction& instruction : pass.program) {
    const double of_float32 = is_cheap(Map{instruction.map.op}) ? 2 : 64;
    const bool is_wide = instruction.dtype.itemsize() == 8;
    work += instruction.kind != Instruction::Kind::kMap ? 8 : of_float32 * (is_wide ? 8 : 1);
  }
  return work;
}

Pass plain_pass(Primitive primitive, const BufferView& input, const BufferView& output) {
  Pass pass(std::move(primitive), input.argument.layout.shape, output.argument);
  pass.writes.push_back(output.buffer);
  pass.results.push_back(emit_load(pass, input.buffer, input.argument));
  return pass;
}

void generate(Dispatch& dispatch, int output, DType dtype, int64_t count,
              const std::function<Value(Value index)>& element) {
  const Parameter total = dispatch.count(count);
  const Elements out = dispatch.output(output, dtype);
  const int width = dispatch.capabilities().step;
  dispatch.run(dispatch.groups_for(ceil_divide(count, width)), [&] {
    const Value first = dispatch.worker() * width;
    when(first < total, [&] {
      const Value last = total - 1;
      const QuadVariable made(register_type(dtype));
      for_range(0, width, 1, [&](Value lane) { made.push(element(lesser(first + lane, last))); });
      out.store_quad(first, 1, count_up_to(width, total - first), made.pushed(width));
    });
  });
}

}  // namespace weft::detail::gpu
