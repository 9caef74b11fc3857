#include "weft/array/schedule/program_writer.h"

#include <algorithm>
#include <utility>

namespace weft::detail {

void ProgramWriter::start(Task& task) {
  task_ = &task;
  links_.clear();
  concatenations_.clear();
}

int ProgramWriter::value_of(ValueId id) {
  const std::optional<int> known = without_computing(id, kNoPath);
  return known ? *known : compute(function_.source_of(id));
}

int ProgramWriter::compute(const Function::Equation& equation) {
  enter(equation, kNoPath);
  for (;;) {
    Frame& frame = frames_.back();
    if (frame.next < frame.operands.size()) {
      Operand& operand = frame.operands[frame.next];
      if (const std::optional<int> known = without_computing(operand.id, operand.path)) {
        operand.value = *known;
        ++frame.next;
      } else {
        enter(function_.source_of(operand.id), operand.path);
      }
      continue;
    }
    const int value = finish(frame);
    if (const ValueId id = frame.equation->first_result;
        materializations_[id] == Materialization::kFused)
      emitted_[id] = value;
    frames_.pop_back();
    if (frames_.empty()) return value;
    Frame& consumer = frames_.back();
    consumer.operands[consumer.next++].value = value;
  }
}

std::optional<int> ProgramWriter::without_computing(ValueId id, int path) {
  const Function::Value& value = function_[id];
  if (materializations_[value.storage] == Materialization::kStored) {
    return emit_load(task_->pass(), value.storage, {value.dtype, in_domain(value.layout, path)});
  }
  return emitted_[id] >= 0 ? std::optional(emitted_[id]) : std::nullopt;
}

void ProgramWriter::enter(const Function::Equation& equation, int path) {
  Frame& frame = frames_.emplace_back(Frame{&equation, path});
  if (is<Concatenate>(equation.primitive)) return find_parts(frame);
  if (is<View>(equation.primitive)) path = add_link({&equation, 0, 0, path});
  for (const ValueId operand : equation.operands) frame.operands.push_back({operand, path});
}

// Follows the one axis of the domain along which the concatenation's axis runs, and notes each part
// that it meets.
void ProgramWriter::find_parts(Frame& frame) {
  const Function::Equation& equation = *frame.equation;
  concatenations_.push_back(equation.first_result);
  const int joined = std::get<Concatenate>(equation.primitive).axis;
  Dims starts = {0};
  for (const ValueId part : equation.operands) {
    starts.push_back(starts.back() + function_[part].shape()[joined]);
  }
  starts.pop_back();

  Layout coordinate(function_[equation.first_result].shape());
  std::ranges::fill(coordinate.strides, 0);
  coordinate.strides[joined] = 1;
  coordinate = in_domain(coordinate, frame.path);
  const auto moves = [](int64_t stride) { return stride != 0; };
  const int axis = std::ranges::find_if(coordinate.strides, moves) - coordinate.strides.begin();
  const bool is_fixed = axis == coordinate.strides.size();
  const int64_t stride = is_fixed ? 0 : coordinate.strides[axis];
  const int64_t extent = is_fixed ? 1 : coordinate.shape[axis];

  for (int64_t position = 0; position < extent;) {
    // Where an enclosing concatenation takes another part, this may be outside all of them.
    const int64_t here = coordinate.offset + position * stride;
    const int part = std::upper_bound(starts.begin() + 1, starts.end(), here) - starts.begin() - 1;
    const int path = add_link({&equation, part, starts[part], frame.path});
    frame.operands.push_back({equation.operands[part], path, {axis, position}});
    if (stride > 0 && part + 1 < starts.size()) {
      position += ceil_divide(starts[part + 1] - here, stride);
    } else if (stride < 0 && part > 0) {
      position += (here - starts[part]) / -stride + 1;
    } else {
      break;
    }
  }
}

int ProgramWriter::finish(const Frame& frame) {
  const Primitive& primitive = frame.equation->primitive;
  if (is<View>(primitive)) return frame.operands[0].value;
  task_->add_origin(frame.equation->origin);
  Pass& pass = task_->pass();
  const Function::Value& result = function_[frame.equation->first_result];
  if (is<Iota>(primitive)) {
    return emit_load(pass, kNoBuffer, {int64, in_domain(result.layout, frame.path)});
  }
  if (const Map* map = std::get_if<Map>(&primitive)) {
    if (map->op == ScalarOp::kCopy) return frame.operands[0].value;
    Instruction instruction = {Instruction::Kind::kMap, result.dtype, {}, *map};
    for (int i = 0; i < frame.operands.size(); ++i)
      instruction.operands[i] = frame.operands[i].value;
    return emit(pass, std::move(instruction));
  }
  int value = frame.operands[0].value;
  for (const Operand& part : frame.operands) {
    if (part.value == value) continue;
    value = emit(pass, {.kind = Instruction::Kind::kChoose,
                        .dtype = result.dtype,
                        .operands = {value, part.value},
                        .cut = part.cut});
  }
  return value;
}

int ProgramWriter::add_link(const Link& link) {
  links_.push_back(link);
  return static_cast<int>(links_.size()) - 1;
}

// A view of a map is the map of the same view of its operands, so the views that lie between an
// input and the pass's own value all end up in that input's layout. So does a concatenation, as a
// view that reaches past both ends of the part.
Layout ProgramWriter::in_domain(const Layout& input, int path) const {
  const Shape& domain = task_->pass().domain;
  if (path == kNoPath) return input.broadcast_to(domain);
  Layout layout = input;
  for (; path != kNoPath; path = links_[path].outer) {
    const auto& [equation, operand, start, outer] = links_[path];
    const Shape& shape = function_[equation->first_result].shape();
    layout = layout.broadcast_to(function_[equation->operands[operand]].shape());
    if (const View* view = std::get_if<View>(&equation->primitive)) {
      layout = view->apply(layout, shape);
    } else {
      layout.shape = shape;
      layout.offset -= start * layout.strides[std::get<Concatenate>(equation->primitive).axis];
    }
  }
  return layout.broadcast_to(domain);
}

}  // namespace weft::detail
