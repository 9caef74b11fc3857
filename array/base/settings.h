#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace weft {

// How a neural-network cell runs: op by op, or as one plan.
enum class Mode : uint8_t { pynative, graph };

// The dtypes that weft picks where the operands do not decide: float32 and int32, or NumPy's
// float64 and int64.
enum class Precision : uint8_t { single, numpy };

namespace detail {

class Backend;

// The context as the core sees it. A field is set by this thread's scopes, else by the process.
struct Settings {
  std::optional<Mode> mode;
  std::optional<Backend*> backend;
  std::optional<Precision> precision;
  std::optional<int> threads;
};

// Both leave alone the fields that `changes` does not set.
void change_process_settings(const Settings& changes);
// Returns what to give to `restore_thread_settings`.
Settings change_thread_settings(const Settings& changes);
void restore_thread_settings(const Settings& previous);

// Until a GPU's back end sets this, everything is on the CPU and a call need not look.
constinit inline std::atomic<bool> any_gpu_opened = false;

// Chooses this thread's back end, from `choose` until it dies.
class BackendChoice {
 public:
  BackendChoice() = default;
  BackendChoice(const BackendChoice&) = delete;
  BackendChoice& operator=(const BackendChoice&) = delete;
  ~BackendChoice() {
    if (made_) [[unlikely]]
      undo();
  }

  // At most once.
  void choose(Backend& backend);

 private:
  void undo();

  bool made_ = false;
  Backend* previous_;  // Null if the thread had chosen none.
};

Mode current_mode();
Precision current_precision();
Backend* chosen_backend();  // Null until one is chosen.
int chosen_threads();       // Zero until a number is chosen.

}  // namespace detail
}  // namespace weft
