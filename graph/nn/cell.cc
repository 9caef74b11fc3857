#include "weft/graph/nn/cell.h"

#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/graph/nn/support.h"

namespace weft::detail {

CellBase::CellBase()
    : training_(std::make_unique<Flag>(true)),
      autocasts_(std::make_unique<Flag>(false)),
      plans_(make_plan_cache()) {}

nn::Parameters CellBase::parameters() const {
  nn::Parameters values;
  collect("", Part::kParameters, values);
  return values;
}

void CellBase::load_parameters(const Named& named) {
  const OpScope scope("load_parameters");
  assign("", Part::kParameters, conform(named, parameters()));
}

nn::Parameters CellBase::state() const {
  nn::Parameters values;
  collect("", Part::kAll, values);
  return values;
}

void CellBase::load_state(const Named& named) {
  const OpScope scope("load_state");
  assign("", Part::kAll, conform(named, state()));
}

void CellBase::train(bool training) {
  training_->set(training);
  for (const auto& [name, child] : children_) child->train(training);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is a released one.
Array& CellBase::parameter(const std::string& name, Array initial) {
  const OpScope scope("parameter");
  check_unused(name);
  if (!is_float(initial.dtype())) {
    throw DTypeError(message("{:?} must hold floats, got {}", name, initial.dtype()));
  }
  return parameters_.try_emplace(name, initial).first->second.expose().value;
}

Array& CellBase::buffer(const std::string& name, const Array& initial) {
  check_unused(name);
  return buffers_.try_emplace(name, initial).first->second.expose().value;
}

Array CellBase::for_product(const Array& x) const {
  return x.dtype() == float32 && autocasts_->get() ? prim::cast(x, bfloat16) : x;
}

void CellBase::set_autocast(bool enabled) {
  autocasts_->set(enabled);
  for (const auto& [name, child] : children_) child->set_autocast(enabled);
}

CellBase::CallEnd::~CallEnd() {
  for (auto& [name, state] : cell_.buffers_) {
    if (const Array value = state.get(); is_tracked(value)) state.set(prim::stop_gradient(value));
  }
}

void CellBase::check_unused(const std::string& name) const {
  const OpScope scope("add");
  if (name.empty() || name.find('.') != std::string::npos) {
    throw ValueError(message("a name must not be empty or hold a dot, got {:?}", name));
  }
  if (parameters_.contains(name) || buffers_.contains(name) || children_.contains(name)) {
    throw ValueError(message("the cell already has a part named {:?}", name));
  }
}

// A cell has made its own parts by the time that it is added to another.
void CellBase::prefix_path(const std::string& name) {
  path_ = intern_name(path_ != nullptr ? name + '.' + path_ : name);
  for (const auto& [own_name, child] : children_) child->prefix_path(name);
}

void CellBase::collect(const std::string& prefix, Part part, nn::Parameters& values) const {
  for (const auto& [name, state] : parameters_) values.emplace(prefix + name, state.get());
  if (part == Part::kAll) {
    for (const auto& [name, state] : buffers_) values.emplace(prefix + name, state.get());
  }
  for (const auto& [name, child] : children_) child->collect(prefix + name + '.', part, values);
}

void CellBase::assign(const std::string& prefix, Part part, const nn::Parameters& values) {
  for (auto& [name, state] : parameters_) state.set(values.at(prefix + name));
  if (part == Part::kAll) {
    for (auto& [name, state] : buffers_) state.set(values.at(prefix + name));
  }
  for (const auto& [name, child] : children_) child->assign(prefix + name + '.', part, values);
}

ParameterSwap::ParameterSwap(CellBase& cell, const nn::Parameters& values)
    : cell_(cell), values_(values), originals_(cell.parameters()) {
  cell_.assign("", CellBase::Part::kParameters, values);
}

ParameterSwap::~ParameterSwap() { cell_.assign("", CellBase::Part::kParameters, originals_); }

void ParameterSwap::check_unassigned() const {
  const OpScope scope("value_and_grad");
  for (const auto& [name, value] : cell_.parameters()) {
    if (node_of(value) == node_of(values_.at(name))) continue;
    throw TraceError(
        message("the loss assigned to the parameter {:?} while it was being differentiated; return "
                "the new value as an extra, and load it after the step",
                name));
  }
}

}  // namespace weft::detail
