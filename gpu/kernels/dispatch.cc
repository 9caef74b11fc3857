#include "weft/gpu/kernels/dispatch.h"

#include <algorithm>
#include <limits>

#include "weft/array/types/message.h"
#include "weft/gpu/passes/passes.h"

namespace weft::detail::gpu {
namespace {

// The parameters that say which groups one piece of a dispatch runs.
constexpr int kGroupCount = 0;
constexpr int kFirstGroup = 1;

// In a batch, however small they are: each takes some microseconds to start.
constexpr int64_t kMostDispatches = 4096;

}  // namespace

Dispatch::Dispatch(CommandList& list, std::string_view name) : list_(list) {
  key_.reserve(128);
  key_.append(name).push_back(':');
  command_.parameters.resize(kFirstGroup + 1);
}

Parameter Dispatch::word(int64_t value) {
  key_ += 'w';
  command_.parameters.push_back(static_cast<uint32_t>(value));
  return Parameter(next_parameter() - 1);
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
  table_starts_.push_back(next_parameter());
  const Table table(word(std::ssize(tables_)));
  tables_.insert(tables_.end(), words.begin(), words.end());
  return table;
}

Elements Dispatch::input(int buffer, DType dtype, int64_t first) {
  if (list_.access(buffer) != Access::kScalar) return declare(buffer, dtype, first, false);
  key_ += 's';
  const Command::Scalar scalar = {buffer, next_parameter(), words_in(dtype)};
  command_.scalars.push_back(scalar);
  for (int i = 0; i < scalar.words; ++i) word(0);
  return {*this, option(dtype), -1, scalar.parameter};
}

Elements Dispatch::output(int buffer, DType dtype, int64_t first) {
  return declare(buffer, dtype, first, true);
}

Elements Dispatch::declare(int buffer, DType dtype, int64_t first, bool is_written) {
  key_ += is_written ? 'o' : 'i';
  auto& operands = command_.operands;
  const auto operand = option<int16_t>(
      std::ranges::find(operands, buffer, &Command::Operand::buffer) - operands.begin());
  if (operand == operands.size()) {
    operands.push_back({buffer});
    is_written_.push_back(false);
    if (option(list_.access(buffer)) == Access::kAddressed) {
      operands.back().address = next_parameter();
      word(0);
      word(0);
    }
  }
  is_written_[operand] |= is_written;
  const int origin = next_parameter();
  word(first);
  command_.origins.push_back({operand, origin, dtype.itemsize()});
  return {*this, option(dtype), operand, origin};
}

Dispatch::Check Dispatch::check_range(const std::shared_ptr<const RangeCheck>& check) {
  const int64_t number = list_.number_of(check);
  const Elements record = output(list_.faults(), uint32, number * FaultRecord::kWords);
  const auto wide = [&](int64_t value) { return std::array{word(value), word(value >> 32)}; };
  const std::array low_words = wide(check->low);
  const std::array high_words = wide(check->high);

  return [record, low_words, high_words](Value value, Value counts) {
    const Value low = from_words(Values{low_words[0], low_words[1]}, Type::kI64);
    const Value high = from_words(Values{high_words[0], high_words[1]}, Type::kI64);
    const Value is_bad = value < low || high < value;
    when(is_bad && counts, [&] {
      const Value found = record.field(int{FaultRecord::kFound}).index;
      when(atomic(Op::kAtomicOr, record.memory(), found, 1) == 0, [&] {
        const Values words = words_of(value);
        record.store(int{FaultRecord::kValueLow}, words[0]);
        record.store(int{FaultRecord::kValueHigh}, words[1]);
      });
    });
    return select(is_bad, low, value);
  };
}

Shader Dispatch::assign_memories() {
  Shader shader = {.threads = threads(), .memories = {}, .statements = {}};
  int bindings = 0;
  int last_bound = -1;
  for (const bool outputs : {true, false}) {
    for (int i = 0; i < command_.operands.size(); ++i) {
      Command::Operand& operand = command_.operands[i];
      if (is_written_[i] != outputs) continue;
      const bool is_bound = operand.address < 0;
      if (is_bound && ++bindings > capabilities().bindings) {
        operand.memory = command_.packed_memory = last_bound;
        continue;
      }
      operand.memory = command_.memories++;
      if (is_bound) last_bound = operand.memory;
      shader.memories.push_back(
          {.kind = outputs ? MemoryInfo::Kind::kOutput : MemoryInfo::Kind::kInput,
           .address = operand.address});
    }
    if (outputs) command_.outputs = command_.memories;
  }
  return shader;
}

bool Dispatch::run(int64_t groups, const Block& code) {
  Shader start = assign_memories();
  Runtime& runtime = list_.runtime();
  command_.pipeline = runtime.find(key_);
  const bool is_new = !command_.pipeline;
  if (is_new) {
    command_.pipeline =
        runtime.compile(key_, count_groups_from(build(std::move(start), code), kFirstGroup));
  }
  if (groups == 0) return is_new;

  check_count(groups);
  std::vector<uint32_t>& parameters = command_.parameters;
  for (const int start : table_starts_) parameters[start] += parameters.size();
  parameters.insert(parameters.end(), tables_.begin(), tables_.end());
  if (std::ssize(parameters) > kParameterWords) {
    throw ValueError(message("a GPU kernel takes at most {} sizes and strides, got {}",
                             kParameterWords, parameters.size()));
  }
  const double of_group = std::max(total_work_.value_or(work_) / static_cast<double>(groups), 1.0);
  const double fitting = static_cast<double>(capabilities().most_work) / of_group;
  const int64_t pieces = ceil_divide(groups, std::max<int64_t>(static_cast<int64_t>(fitting), 1));
  for (int64_t first = 0, count = ceil_divide(groups, pieces); first < groups; first += count) {
    parameters[kGroupCount] = static_cast<uint32_t>(std::min(count, groups - first));
    parameters[kFirstGroup] = static_cast<uint32_t>(first);
    command_.work = std::max(static_cast<int64_t>(of_group * parameters[kGroupCount]),
                             capabilities().most_work / kMostDispatches);
    command_.continues = first > 0;
    list_.add(command_);
  }
  return is_new;
}

}  // namespace weft::detail::gpu
