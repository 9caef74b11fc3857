#include "weft/gpu/kernels/dispatch.h"

#include <algorithm>
#include <limits>

#include "weft/array/base/counters.h"
#include "weft/array/types/message.h"
#include "weft/gpu/passes/passes.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kWidestAccess = 16;

// The parameters that say which groups one piece of a dispatch runs.
constexpr int kGroupCount = 0;
constexpr int kFirstGroup = 1;

int64_t round_up(int64_t value, int64_t step) { return ceil_divide(value, step) * step; }

}  // namespace

Dispatch::Dispatch(Runtime& runtime, std::string_view name) : runtime_(runtime) {
  key_.reserve(128);
  key_.append(name).push_back(':');
  parameters_.reserve(64);
  parameters_.resize(kFirstGroup + 1);
}

Parameter Dispatch::word(int64_t value) {
  key_ += 'w';
  parameters_.push_back(static_cast<uint32_t>(value));
  return Parameter(static_cast<int>(parameters_.size()) - 1);
}

Parameter Dispatch::count(int64_t value) {
  check_count(value);
  return word(value);
}

void Dispatch::check_count(int64_t value) {
  if (value <= std::numeric_limits<int32_t>::max()) return;
  throw ValueError(message("a GPU indexes at most 2^31 - 1 elements at once, got {}", value));
}

Table Dispatch::table(std::span<const int64_t> words) {
  table_starts_.push_back(static_cast<int>(parameters_.size()));
  const Table table(word(std::ssize(tables_)));
  tables_.insert(tables_.end(), words.begin(), words.end());
  return table;
}

Elements Dispatch::input(const Buffer& buffer, DType dtype, int64_t first) {
  const DeviceBuffer& given = on_device(buffer);
  if (given.range().memory) return declare(buffer, nullptr, dtype, first);
  // A scalar; or an empty buffer, in which a kernel may look without caring what it finds.
  key_ += 's';
  const Elements elements(*this, option(dtype), -1, static_cast<int>(parameters_.size()));
  word(static_cast<int64_t>(given.scalar_bits()));
  if (dtype.itemsize() == 8) word(static_cast<int64_t>(given.scalar_bits() >> 32));
  return elements;
}

Elements Dispatch::output(Buffer& buffer, DType dtype, int64_t first) {
  return declare(buffer, &buffer, dtype, first);
}

Elements Dispatch::declare(const Buffer& buffer, Buffer* written, DType dtype, int64_t first) {
  key_ += written != nullptr ? 'o' : 'i';
  const int origin = static_cast<int>(parameters_.size());
  word(first);
  operands_.push_back({&on_device(buffer), written != nullptr ? &on_device(*written) : nullptr,
                       dtype.itemsize(), origin});
  return {*this, option(dtype), operands_.size() - 1, origin};
}

std::function<Value(Value)> Dispatch::check_range(const std::shared_ptr<const RangeCheck>& check) {
  if (!fault_) {
    fault_ = runtime_.allocate(FaultRecord::kWords * sizeof(uint32_t));
    fault_operand_ = output(*fault_, uint32).operand_;
  }
  const auto wide = [&](int64_t value) { return std::array{word(value), word(value >> 32)}; };
  const std::array low_words = wide(check->low);
  const std::array high_words = wide(check->high);
  const size_t number = checks_.size();
  checks_.push_back(check);

  return [this, low_words, high_words, number](Value value) {
    const Value low = from_words(Values{low_words[0], low_words[1]}, Type::kI64);
    const Value high = from_words(Values{high_words[0], high_words[1]}, Type::kI64);
    const Value is_bad = value < low || high < value;
    when(is_bad, [&] {
      const MemoryId record = operands_[fault_operand_].memory;
      when(atomic(Op::kAtomicOr, record, int{FaultRecord::kFound}, 1) == 0, [&] {
        const Values words = words_of(value);
        store(record, int{FaultRecord::kCheck}, number);
        store(record, int{FaultRecord::kValueLow}, words[0]);
        store(record, int{FaultRecord::kValueHigh}, words[1]);
      });
    });
    return select(is_bad, low, value);
  };
}

// Outputs come first. Inputs beyond the device's bindings all share the last.
Shader Dispatch::assign_bindings() {
  Shader shader = {.threads = threads(), .memories = {}, .statements = {}};
  for (const bool outputs : {true, false}) {
    for (Operand& operand : operands_) {
      if ((operand.written != nullptr) != outputs) continue;
      if (std::ssize(shader.memories) < capabilities().bindings) {
        shader.memories.push_back({outputs ? MemoryInfo::Kind::kOutput : MemoryInfo::Kind::kInput});
      }
      operand.memory = static_cast<MemoryId>(shader.memories.size() - 1);
    }
  }
  return shader;
}

// Also moves each origin to where its buffer starts in its binding.
std::vector<Range> Dispatch::bind(BufferRef& packed) {
  const int bindings = std::min(operands_.size(), capabilities().bindings);
  const bool last_is_shared = operands_.size() > bindings;
  std::vector<Range> bound(bindings);
  std::vector<std::pair<Range, int64_t>> copies;
  int64_t packed_bytes = 0;
  for (const Operand& operand : operands_) {
    const Range& given = operand.buffer->range();
    int64_t lead = given.offset % capabilities().binding_alignment;
    Range range = {given.memory, given.offset - lead, round_up(lead + given.bytes, 4)};
    if (const int binding = static_cast<int>(operand.memory);
        binding < bindings - 1 || !last_is_shared) {
      bound[binding] = std::move(range);
    } else {
      const auto is_same = [&](const auto& copy) { return copy.first == range; };
      auto copy = std::ranges::find_if(copies, is_same);
      if (copy == copies.end()) {
        copy = copies.emplace(copy, range, packed_bytes);
        packed_bytes += round_up(range.bytes, kWidestAccess);
      }
      lead += copy->second;
    }
    parameters_[operand.origin] += lead / operand.itemsize;
  }
  if (last_is_shared) {
    packed = runtime_.allocate(packed_bytes);
    bound.back() = on_device(*packed).range();
    for (const auto& [from, offset] : copies) {
      runtime_.driver().copy(from, {bound.back().memory, offset, from.bytes});
    }
  }
  return bound;
}

void Dispatch::pass_errors_on() {
  DeferredErrors all;
  for (const Operand& operand : operands_) all.add(operand.buffer->deferred_errors);
  if (fault_) {
    const Range& record = on_device(*fault_).range();
    all.add(DeferredErrors(std::make_shared<const PendingChecks>(
        std::move(checks_), runtime_.driver().read_later(record))));
  }
  for (const Operand& operand : operands_) {
    if (operand.written != nullptr) operand.written->deferred_errors = all;
  }
}

bool Dispatch::run(int64_t groups, const Block& code) {
  Shader start = assign_bindings();
  std::shared_ptr<Pipeline> pipeline = runtime_.find(key_);
  const bool is_new = !pipeline;
  if (is_new)
    pipeline =
        runtime_.compile(key_, count_groups_from(build(std::move(start), code), kFirstGroup));
  if (groups == 0) return is_new;

  check_count(groups);
  for (const int start : table_starts_) parameters_[start] += parameters_.size();
  parameters_.insert(parameters_.end(), tables_.begin(), tables_.end());
  if (std::ssize(parameters_) > kParameterWords) {
    throw ValueError(message("a GPU kernel takes at most {} sizes and strides, got {}",
                             kParameterWords, parameters_.size()));
  }
  BufferRef packed;
  const std::vector<Range> buffers = bind(packed);
  if (fault_) runtime_.driver().clear(on_device(*fault_).range());
  const double of_group = std::max(work_ / static_cast<double>(groups), 1.0);
  const double fitting = static_cast<double>(capabilities().most_work) / of_group;
  const int64_t pieces = ceil_divide(groups, std::max<int64_t>(static_cast<int64_t>(fitting), 1));
  for (int64_t first = 0, count = ceil_divide(groups, pieces); first < groups; first += count) {
    parameters_[kGroupCount] = static_cast<uint32_t>(std::min(count, groups - first));
    parameters_[kFirstGroup] = static_cast<uint32_t>(first);
    runtime_.driver().expect_work(static_cast<int64_t>(of_group * parameters_[kGroupCount]));
    runtime_.driver().dispatch(pipeline, buffers, parameters_);
  }
  counters.kernels.add(1);
  pass_errors_on();
  return is_new;
}

}  // namespace weft::detail::gpu
