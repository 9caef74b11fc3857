#include "weft/array/state.h"

#include <utility>

#include "weft/array/capture.h"

namespace weft::detail {
namespace {

constinit thread_local StateObserver* observer = nullptr;

}  // namespace

State::State(Array value) : cell_(std::make_shared<Cell>()) {
  cell_->value = std::move(value);
  cell_->value.watch_.belong_to(*this);
}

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
  if (observer != nullptr) {
    lifetime_.before_read();
    const CaptureScope::Suspension observers_own_uses;
    observer->on_state(cell_);
  }
  return *cell_;
}

bool Flag::get() const {
  expose();
  return *value_;
}

void Flag::set(bool value) {
  expose();
  *value_ = value;
}

void Flag::expose() const {
  if (observer == nullptr) return;
  lifetime_.before_read();
  observer->on_flag(value_);
}

StateObserver::StateObserver() : outer_(std::exchange(observer, this)) {}

StateObserver::~StateObserver() { observer = outer_; }

}  // namespace weft::detail
