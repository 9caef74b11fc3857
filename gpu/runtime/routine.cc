#include "weft/gpu/runtime/routine.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/types/message.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kWidestAccess = 16;

int64_t round_up(int64_t value, int64_t step) { return ceil_divide(value, step) * step; }

void put(std::span<uint32_t> words, uint64_t bits) {
  words[0] = static_cast<uint32_t>(bits);
  if (words.size() > 1) words[1] = static_cast<uint32_t>(bits >> 32);
}

bool binds_nothing(const Command& command) {
  return std::ranges::count(command.operands, -1, &Command::Operand::address) == 0;
}

// Finds the commands that have to wait for earlier ones.
class Hazards {
 public:
  Hazards(const CommandList& list, const Slabs& slabs, int may_overlap)
      : uses_(list.given() + slabs.bytes.size()) {
    for (int buffer = 0; buffer < list.buffers(); ++buffer) {
      homes_.push_back(buffer < may_overlap    ? 0
                       : buffer < list.given() ? buffer
                                               : list.given() + slabs.of[buffer]);
    }
  }

  bool needs_barrier(const Command& command) {
    const auto writes = [&](const Command::Operand& o) { return o.memory < command.outputs; };
    const auto conflicts = [&](const Command::Operand& operand) {
      const Use& use = uses_[homes_[operand.buffer]];
      return use.written_at == barriers_ || (writes(operand) && use.read_at == barriers_);
    };
    const bool waits = std::ranges::any_of(command.operands, conflicts);
    if (waits) ++barriers_;
    for (const Command::Operand& operand : command.operands) {
      Use& use = uses_[homes_[operand.buffer]];
      (writes(operand) ? use.written_at : use.read_at) = barriers_;
    }
    return waits;
  }

 private:
  struct Use {
    int read_at = -1;
    int written_at = -1;
  };

  std::vector<int> homes_;
  std::vector<Use> uses_;
  int barriers_ = 0;
};

}  // namespace

Signature signature_of(std::span<const Binding> buffers) {
  Signature signature;
  for (const Binding& binding : buffers) {
    const Memory* memory = on_device(*binding.buffer).range().memory.get();
    signature.push_back(memory == nullptr      ? Access::kScalar
                        : memory->address != 0 ? Access::kAddressed
                                               : Access::kBound);
  }
  return signature;
}

// The memory behind the buffers, for one run.
class Routine::Run {
 public:
  Run(const Routine& routine, std::span<const Binding> given)
      : list_(routine.list_), slabs_(routine.slabs_), given_(given) {
    for (const int64_t bytes : slabs_.bytes) arena_.push_back(list_.runtime().allocate(bytes));
    if (list_.faults() >= 0) driver().clear(range_of(list_.faults()));
  }

  void dispatch(const Command& command) const {
    SmallVector<uint32_t, 128> parameters;
    parameters.append(command.parameters);
    fill_in(command, parameters);
    SmallVector<Range, 8> memories(command.memories, Range());
    SmallVector<int64_t, 8> leads;
    SmallVector<std::pair<Range, int64_t>, 4> copies;
    int64_t packed_bytes = 0;
    for (const Command::Operand& operand : command.operands) {
      Range range = range_of(operand.buffer);
      const int64_t lead = range.offset % list_.capabilities().binding_alignment;
      range = {std::move(range.memory), range.offset - lead, round_up(lead + range.bytes, 4)};
      if (operand.memory != command.packed_memory) {
        leads.push_back(lead);
        memories[operand.memory] = std::move(range);
        continue;
      }
      leads.push_back(lead + packed_bytes);
      copies.emplace_back(range, packed_bytes);
      packed_bytes += round_up(range.bytes, kWidestAccess);
    }
    for (const auto& [operand, parameter, itemsize] : command.origins) {
      parameters[parameter] += leads[operand] / itemsize;
    }
    BufferRef packed;
    if (!copies.empty()) {
      list_.runtime().check_bindable(packed_bytes);
      packed = list_.runtime().allocate(packed_bytes);
      const Range& whole = memories[command.packed_memory] = on_device(*packed).range();
      for (const auto& [from, at] : copies) driver().copy(from, {whole.memory, at, from.bytes});
    }
    driver().expect_work(command.work);
    driver().dispatch(command.pipeline, memories, parameters);
  }

  void replay(const Batch& batch) const {
    std::vector<uint32_t> parameters = batch.parameters;
    int64_t bytes = 0;
    for (size_t i = 0; const Command& command : batch.commands) {
      fill_in(command, std::span(parameters).subspan(batch.dispatches[i++].first_parameter));
      for (const Command::Operand& operand : command.operands) bytes += bytes_of(operand.buffer);
    }
    driver().expect_work(batch.work);
    driver().replay(*batch.recording, parameters, bytes);
  }

  void pass_errors_on() const {
    const auto is_clean = [](const Binding& binding) {
      return on_device(*binding.buffer).deferred_errors.empty();
    };
    if (list_.faults() < 0 && std::ranges::all_of(given_, is_clean)) return;
    const std::shared_ptr<Readback> records =
        list_.faults() >= 0 ? driver().read_later(range_of(list_.faults())) : nullptr;
    std::vector<DeferredErrors> of_checks;
    for (int64_t i = 0; const auto& check : list_.checks()) {
      of_checks.emplace_back(std::make_shared<const PendingCheck>(check, records, i++));
    }
    std::vector<DeferredErrors> of_temporaries(list_.buffers() - list_.given());
    const auto errors_of = [&](int buffer) -> DeferredErrors& {
      return buffer < list_.given() ? on_device(*given_[buffer].buffer).deferred_errors
                                    : of_temporaries[buffer - list_.given()];
    };
    for (const auto& [buffer, sources, checks] : list_.flows()) {
      DeferredErrors all = errors_of(buffer);
      for (const int source : sources) all.add(errors_of(source));
      for (const int check : checks) all.add(of_checks[check]);
      errors_of(buffer) = std::move(all);
    }
  }

 private:
  Driver& driver() const { return list_.runtime().driver(); }

  const DeviceBuffer& holder_of(int buffer) const {
    return on_device(buffer < list_.given() ? *given_[buffer].buffer : *arena_[slabs_.of[buffer]]);
  }

  int64_t bytes_of(int buffer) const {
    return buffer < list_.given() ? given_[buffer].buffer->bytes() : list_.temporary_bytes(buffer);
  }

  Range range_of(int buffer) const {
    const Range& whole = holder_of(buffer).range();
    return {whole.memory, whole.offset, bytes_of(buffer)};
  }

  // Memory that has an address starts with its buffer.
  void fill_in(const Command& command, std::span<uint32_t> parameters) const {
    for (const auto& [buffer, address, memory] : command.operands) {
      if (address < 0) continue;
      put(parameters.subspan(address, 2), holder_of(buffer).range().memory->address);
    }
    for (const auto& [operand, parameter, itemsize] : command.origins) {
      const int buffer = command.operands[operand].buffer;
      if (bytes_of(buffer) > std::numeric_limits<uint32_t>::max() * itemsize) {
        throw ValueError(message("an array on a GPU has fewer than 2^32 elements, got {}",
                                 bytes_of(buffer) / itemsize));
      }
      if (buffer < list_.given()) parameters[parameter] += given_[buffer].offset / itemsize;
    }
    for (const auto& [buffer, parameter, words] : command.scalars) {
      if (buffer >= list_.given()) continue;
      put(parameters.subspan(parameter, words), holder_of(buffer).scalar_bits());
    }
  }

  const CommandList& list_;
  const Slabs& slabs_;
  std::span<const Binding> given_;
  SmallVector<BufferRef, 8> arena_;
};

Routine::Routine(CommandList list, int may_overlap)
    : list_(std::move(list)),
      slabs_(list_),
      may_overlap_(may_overlap),
      dispatches_(std::ranges::count(list_.commands(), false, &Command::continues)),
      // Recording a lone dispatch would only add a barrier to it.
      can_be_recorded_(dispatches_ > 1 && std::ranges::all_of(list_.commands(), binds_nothing) &&
                       list_.capabilities().has_addresses) {}

void Routine::run(std::span<const Binding> given) const {
  const bool replays = can_be_recorded_ && has_run_.exchange(true, std::memory_order_relaxed);
  if (replays) std::call_once(recorded_, [&] { batches_ = record(); });
  const Run run(*this, given);
  if (replays) {
    for (const Batch& batch : batches_) run.replay(batch);
  } else {
    for (const Command& command : list_.commands()) run.dispatch(command);
  }
  counters.kernels.add(dispatches_);
  run.pass_errors_on();
}

std::vector<Routine::Batch> Routine::record() const {
  std::vector<Batch> batches;
  Hazards hazards(list_, slabs_, may_overlap_);
  for (const Command& command : list_.commands()) {
    if (batches.empty() || batches.back().work + command.work > list_.capabilities().most_work) {
      batches.push_back({{&command, 0}});
    }
    Batch& batch = batches.back();
    batch.commands = {batch.commands.data(), &command + 1};
    batch.work += command.work;
    batch.parameters.resize(round_up(std::ssize(batch.parameters), kParameterAlignment));
    batch.dispatches.push_back({.pipeline = command.pipeline.get(),
                                .groups = command.parameters[0],
                                .first_parameter = static_cast<uint32_t>(batch.parameters.size()),
                                .waits = hazards.needs_barrier(command)});
    batch.parameters.insert(batch.parameters.end(), command.parameters.begin(),
                            command.parameters.end());
  }
  for (Batch& batch : batches) batch.recording = list_.runtime().driver().record(batch.dispatches);
  return batches;
}

}  // namespace weft::detail::gpu
