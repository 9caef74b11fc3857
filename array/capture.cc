#include "weft/array/capture.h"

#include <algorithm>
#include <new>
#include <utility>

#include "weft/array/base/ref_count.h"
#include "weft/array/state.h"

namespace weft::detail {

// Shared by a variable and the plans that depend on it. It fires once.
class Watchpoint {
 public:
  enum class Event : uint8_t { kNone, kWritten, kDropped };

  // Ends the variable's share, and returns the word for its watch to go on with.
  uintptr_t fire(Event what) {
    const uintptr_t word = birth;
    event.store(what, std::memory_order_relaxed);
    release(this);
    return word;
  }

  RefCount references;
  uintptr_t birth = 0;
  const State* state = nullptr;  // If the variable is the value of one. No plan then has this.
  std::atomic<Event> event = Event::kNone;
  std::atomic<uintptr_t> last_reader = 0;  // The start of a scope that has it already.
};

void retain(Watchpoint* watchpoint) { watchpoint->references.increment(); }

void release(Watchpoint* watchpoint) {
  if (watchpoint->references.decrement()) delete watchpoint;
}

namespace {

using enum Watchpoint::Event;

constinit thread_local CaptureScope* current = nullptr;
constinit thread_local WriteDetector* detector = nullptr;

// The clock may wrap.
bool is_since(uintptr_t start, uintptr_t time) { return time - start <= capture_clock - start; }

}  // namespace

Watchpoint& Watch::watchpoint() const {
  const uintptr_t word = std::atomic_ref(word_).load(std::memory_order_acquire);
  return *reinterpret_cast<Watchpoint*>(word - kArmed);  // NOLINT(performance-no-int-to-ptr)
}

Watchpoint& Watch::arm() const {
  const std::atomic_ref word(word_);
  if (uintptr_t birth = word.load(std::memory_order_relaxed); (birth & kArmed) == 0) {
    auto* fresh = new Watchpoint;
    fresh->birth = birth;
    const uintptr_t armed = reinterpret_cast<uintptr_t>(fresh) + kArmed;
    if (!word.compare_exchange_strong(birth, armed)) release(fresh);
  }
  return watchpoint();
}

void Watch::belong_to(const State& state) { arm().state = &state; }

void Watch::report_read() const {
  if (current == nullptr) {
    const bool is_armed = (std::atomic_ref(word_).load(std::memory_order_relaxed) & kArmed) != 0;
    if (detector != nullptr && is_armed && watchpoint().state != nullptr)
      watchpoint().state->expose();
    return;
  }
  Watchpoint& point = arm();
  if (point.state != nullptr) {
    point.state->expose();
  } else {
    current->add(point, current->use_of_read_);
  }
}

void Watch::report_write() noexcept {
  if (armed() && watchpoint().state != nullptr) return report_read();
  if (armed()) word_ = watchpoint().fire(kWritten);
  for (WriteDetector* each = detector; each != nullptr; each = each->outer_) {
    each->saw_write_ |= !is_since(each->start_, word_);
  }
  if (current == nullptr) return;
  if (!is_since(current->start_, word_)) return CaptureScope::note_side_effect();
  try {
    current->add(arm(), VariableUse::kWrite);
  } catch (const std::bad_alloc&) {
    CaptureScope::note_side_effect();
  }
}

void Watch::report_move() noexcept {
  if (watchpoint().state != nullptr) return report_read();
  report_end();
}

void Watch::report_end() noexcept { word_ = watchpoint().fire(kDropped); }

void Captures::settle(bool kept_a_traced_array) {
  forget_spent_locals();
  const auto is_kept = [&](const Capture& capture) {
    return capture.is_local && capture.use > use_of_temporaries_;
  };
  has_side_effect_ |= std::ranges::any_of(captures_, is_kept) ||
                      (kept_a_traced_array && use_of_temporaries_ < VariableUse::kRead);
}

bool Captures::changed() const {
  return has_side_effect_ || std::ranges::any_of(captures_, [](const Capture& capture) {
           const Watchpoint::Event event = capture.watchpoint->event;
           return event == kWritten || (event == kDropped && !capture.is_local);
         });
}

void Captures::forget_spent_locals() {
  std::erase_if(captures_, [](const Capture& capture) {
    return capture.is_local && capture.watchpoint->event != kNone;
  });
}

WriteDetector::WriteDetector() : start_(capture_clock += 2), outer_(std::exchange(detector, this)) {
  ++open_capture_scopes;
}

WriteDetector::~WriteDetector() {
  --open_capture_scopes;
  detector = outer_;
}

CaptureScope::CaptureScope(Captures& captures)
    : captures_(captures), start_(capture_clock += 2), outer_(std::exchange(current, this)) {
  ++open_capture_scopes;
}

CaptureScope::~CaptureScope() {
  --open_capture_scopes;
  current = outer_;
}

CaptureScope::Suspension::Suspension()
    : scope_(std::exchange(current, nullptr)), detector_(std::exchange(detector, nullptr)) {}

CaptureScope::Suspension::~Suspension() {
  current = scope_;
  detector = detector_;
}

void CaptureScope::note_side_effect() {
  if (current != nullptr) current->captures_.has_side_effect_ = true;
}

void CaptureScope::note_lifetime(const Watch& lifetime) {
  if (current == nullptr) return;
  current->use_of_read_ = VariableUse::kLifetime;
  lifetime.before_read();
  current->use_of_read_ = VariableUse::kRead;
}

void CaptureScope::note_temporaries(VariableUse use) {
  if (current != nullptr) current->captures_.use_of_temporaries_ = use;
}

void CaptureScope::add(Watchpoint& watchpoint, VariableUse use) {
  if (watchpoint.last_reader.load(std::memory_order_relaxed) == start_) return;
  watchpoint.last_reader.store(start_, std::memory_order_relaxed);
  // Most are temporaries, which are gone by the time that the list is full.
  std::vector<Captures::Capture>& list = captures_.captures_;
  if (list.size() == list.capacity()) {
    captures_.forget_spent_locals();
    list.reserve(2 * list.size() + 16);
  }
  list.push_back({Ref<Watchpoint>::share(&watchpoint), is_since(start_, watchpoint.birth), use});
}

}  // namespace weft::detail
