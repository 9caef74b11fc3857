#include "weft/array/state.h"

#include <utility>

namespace weft::detail {
namespace {

constinit thread_local StateObserver* observer = nullptr;

}  // namespace

State::State(Array value) : cell_(std::make_shared<Cell>()) { cell_->value = std::move(value); }

State& State::operator=(const State& other) {
  if (this != &other) set(other.get());
  return *this;
}

Array State::get() const {
  const std::lock_guard lock(expose().mutex);
  return cell_->value;
}

void State::set(Array value) {
  exchange([&](const Array&) { return std::move(value); });
}

State::Cell& State::expose() const {
  if (observer != nullptr) observer->on_state(cell_);
  return *cell_;
}

bool Flag::get() const {
  if (observer != nullptr) observer->on_flag(value_);
  return *value_;
}

void Flag::set(bool value) {
  if (observer != nullptr) observer->on_flag(value_);
  *value_ = value;
}

StateObserver::StateObserver() : outer_(std::exchange(observer, this)) {}

StateObserver::~StateObserver() { observer = outer_; }

}  // namespace weft::detail
