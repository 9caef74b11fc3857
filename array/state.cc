#include "weft/array/state.h"

#include <utility>

#include "weft/array/capture.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/slice_scope.h"

namespace weft::detail {
namespace {

constinit thread_local StateObserver* observer = nullptr;

}  // namespace

State::State(const Array& value, const Stream* stream)
    : cell_(std::make_shared<Cell>()), birthplace_(SliceScope::share_current()) {
  Array own(detach(node_of(value)));
  const CaptureScope::Suspension the_cell_is_no_variable;
  cell_->value = std::move(own);
  cell_->stream = stream;
  cell_->slice = SliceScope::current_id();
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

void State::set(const Array& value) {
  Array own(detach(node_of(value)));
  exchange([&](const Array&) { return std::move(own); });
}

State::Cell& State::expose() const {
  if (observer != nullptr) {
    CaptureScope::note_lifetime(lifetime_);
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
  CaptureScope::note_lifetime(lifetime_);
  observer->on_flag(value_);
}

StateObserver::StateObserver() : outer_(std::exchange(observer, this)) {}

StateObserver::~StateObserver() { observer = outer_; }

}  // namespace weft::detail
