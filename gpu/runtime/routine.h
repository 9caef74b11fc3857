#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/runtime/command_list.h"
#include "weft/gpu/runtime/slabs.h"

namespace weft::detail::gpu {

Signature signature_of(std::span<const Binding> buffers);

// A command list, made ready to run on any buffers of its signature. If it has several commands,
// which find all their buffers by address, the second run has the driver record them. From then on
// a run only fills in their parameters. Any number of threads may run one at once.
class Routine {
 public:
  // The first `may_overlap` of the given buffers may share memory.
  Routine(CommandList list, int may_overlap);

  void run(std::span<const Binding> given) const;

 private:
  class Run;

  // Commands that are recorded together, and their parameters as the driver wants them.
  struct Batch {
    std::span<const Command> commands;
    std::vector<RecordedDispatch> dispatches = {};
    std::vector<uint32_t> parameters = {};
    int64_t work = 0;
    std::unique_ptr<Recording> recording = nullptr;
  };

  std::vector<Batch> record() const;

  CommandList list_;
  Slabs slabs_;
  int may_overlap_;
  int64_t dispatches_;
  bool can_be_recorded_;
  mutable std::atomic<bool> has_run_ = false;
  mutable std::once_flag recorded_;
  mutable std::vector<Batch> batches_;
};

}  // namespace weft::detail::gpu
