// Some threads of one group take a row through every pass. What a pass makes for later ones stays
// on the chip: one number for the row in a register of each thread, and a whole row in shared
// memory.

#include "weft/gpu/kernels/rows.h"

#include <algorithm>
#include <map>
#include <vector>

#include "weft/gpu/kernels/occupancy.h"
#include "weft/gpu/kernels/reduce.h"
#include "weft/gpu/kernels/shared_array.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

// A few rows that are longer than the first of these leave a device idle, and any row that is
// longer than the second leaves the cache between passes.
constexpr int64_t kLongestOfFewRows = 1 << 13;
constexpr int64_t kLongestRow = 1 << 17;
constexpr int64_t kFewRows = 128;

constexpr int64_t kStepsInRow = 4;        // For a thread, where there are rows enough.
constexpr int64_t kSmallestPlane = 4096;  // So that most lengths share a shader.
constexpr int kMostInstructions = 512;

bool is_per_row(const Pass& pass) { return element_count(pass.domain) == pass.domain[0]; }
bool writes_rows(const Pass& pass) { return is<Map>(pass.primitive) && !is_per_row(pass); }

// Whether neighbouring threads would read an operand a whole column apart.
bool reads_across(const Pass& pass) {
  const auto is_transposed = [&](const Argument& argument) {
    return argument.layout.strides[0] == 1 && argument.layout.strides.back() >= kCoalesced;
  };
  return pass.domain[0] >= kCoalesced && !is_per_row(pass) &&
         std::ranges::any_of(pass.arguments, is_transposed);
}

// Gives each row that a later pass reads one plane of shared memory for each word of an element.
struct Planes {
  explicit Planes(const Kernel& kernel) {
    std::map<int, const Pass*> last_reader;
    for (const Pass& pass : kernel.passes) {
      for (const int buffer : pass.reads) last_reader[buffer] = &pass;
    }
    std::vector<int> free;
    for (const Pass& pass : kernel.passes) {
      for (int i = 0; i < pass.writes.size() && writes_rows(pass); ++i) {
        const int words = words_in(pass.outputs[i].dtype);
        for (int word = 0; word < words && last_reader.contains(pass.writes[i]); ++word) {
          if (free.empty()) free.push_back(count++);
          of[pass.writes[i]].push_back(free.back());
          free.pop_back();
        }
      }
      for (const auto& [buffer, planes] : of) {
        if (last_reader[buffer] == &pass) free.insert(free.end(), planes.begin(), planes.end());
      }
    }
  }

  int count = 0;
  std::map<int, SmallVector<int, 2>> of;
};

// How the threads share the rows.
struct RowSplit {
  RowSplit(const Kernel& kernel, const Capabilities& device)
      : planes(kernel), rows(kernel.passes[0].domain[0]) {
    int instructions = 0;
    for (const Pass& pass : kernel.passes) {
      length = std::max(length, element_count(pass.domain) / rows);
      board = std::max(board, device.threads * Reductions::words(pass));
      instructions += pass.program.size();
    }
    const int64_t steps = ceil_divide(length, device.step);
    const int64_t wanted =
        std::max(ceil_divide(kBusyThreads, rows), ceil_divide(steps, kStepsInRow));
    lanes = std::min<int64_t>(power_of_two(std::min(wanted, steps)), device.threads);

    const int64_t room =
        (device.shared_bytes / 4 - board) / std::max(planes.count, 1) / kQuad * kQuad;
    const auto needed = [&] { return planes.count > 0 ? device.threads / lanes * length : 0; };
    while (needed() > room && lanes < device.threads) lanes *= 2;
    plane_size = std::min(std::max(power_of_two(needed()), kSmallestPlane), room);
    suits = needed() <= room && length <= (rows < kFewRows ? kLongestOfFewRows : kLongestRow) &&
            instructions <= kMostInstructions && std::ranges::none_of(kernel.passes, reads_across);
  }

  Planes planes;
  int64_t rows;
  int64_t length = 1;
  int board = 0;  // In words.
  int64_t lanes;  // The threads for one row.
  int64_t plane_size;
  bool suits;
};

// In the shader: a thread's row, and what earlier passes have left of it.
class Row {
 public:
  Row(Dispatch& dispatch, const RowSplit& split)
      : device_(dispatch.capabilities()),
        split_(split),
        plane_size_(dispatch.option(split.plane_size)),
        rows_(dispatch.count(split.rows)),
        length_(dispatch.count(split.length)),
        lanes_(dispatch.count(split.lanes)) {}

  void start() {
    for (int i = 0; i < split_.planes.count; ++i) planes_.push_back(shared_memory(plane_size_));
    board_ = shared_memory(split_.board);
    const Value first_row = group() * (device_.threads / lanes_);
    number_ = first_row + thread() / lanes_;
    is_real_ = number_ < rows_;
    lane_ = thread() % lanes_;
    first_place_ = first_row * length_;
  }

  Value number() const { return number_; }
  // The last group may have threads for more rows than there are.
  Value is_real() const { return is_real_; }
  Value is_first_lane() const { return is_real_ && lane_ == 0; }

  // Goes through this thread's share of so many steps.
  void for_steps(Value steps, const std::function<void(Value step)>& body) const {
    for_range(lane_, select(is_real_, steps, 0), lanes_, body);
  }

  void gather(const Accumulator& total) const { total.gather(device_, board_, lanes_, 1); }

  bool holds_row(int buffer) const { return split_.planes.of.contains(buffer); }
  void hold(int buffer, Value number) { numbers_[buffer] = number; }
  void hold(int buffer, Value place, Value element) const {
    shared(buffer, element.type()).set(swizzled(place), element);
  }
  Value load(int buffer, DType dtype, Value place) const {
    return holds_row(buffer) ? shared(buffer, register_type(dtype))[swizzled(place)]
                             : numbers_.at(buffer);
  }

 private:
  SharedArray shared(int buffer, Type type) const {
    SmallVector<MemoryId, 2> planes;
    for (const int plane : split_.planes.of.at(buffer)) planes.push_back(planes_[plane]);
    return {type, planes};
  }

  // The same lane of neighbouring threads' quads lies in neighbouring banks.
  Value swizzled(Value place) const {
    const Value i = place - first_place_;
    return i % device_.step * (plane_size_ / device_.step) + i / device_.step;
  }

  const Capabilities& device_;
  const RowSplit& split_;
  int plane_size_;
  Parameter rows_;
  Parameter length_;
  Parameter lanes_;
  std::vector<MemoryId> planes_;
  MemoryId board_ = {};
  Value is_real_;
  Value number_;
  Value lane_;
  Value first_place_;  // Of the group's rows.
  std::map<int, Value> numbers_;
};

// One pass, declared to a dispatch.
class RowPass {
 public:
  RowPass(Dispatch& dispatch, const Kernel& kernel, const Pass& pass, Row& row)
      : pass_(pass),
        row_(row),
        program_(dispatch, pass,
                 [&](int argument) { return loader_for(dispatch, kernel, argument); }),
        walk_(along_a_row(dispatch)),
        steps_(dispatch.count(walk_.steps())),
        length_(dispatch.count(element_count(pass.domain) / pass.domain[0])) {
    dispatch.option(writes_rows(pass));
    if (dispatch.option(is<Reduce>(pass.primitive))) reductions_.emplace(dispatch, pass);
    for (const Layout& layout : program_.layouts())
      row_strides_.push_back(dispatch.word(layout.strides[0]));
    for (int i = 0; i < pass.writes.size(); ++i) {
      const int buffer = dispatch.option(pass.writes[i]);
      const DType dtype = dispatch.option(pass.outputs[i].dtype);
      outputs_.push_back(buffer < kernel.given_buffers
                             ? std::optional(dispatch.output(buffer, dtype))
                             : std::nullopt);
    }
  }

  void write() const {
    Values starts;
    for (const Parameter stride : row_strides_) starts.push_back(row_.number() * stride);
    if (writes_rows(pass_)) return map(starts);
    const Values numbers = reductions_ ? fold(starts) : map_numbers(starts);
    for (int i = 0; i < numbers.size(); ++i) {
      row_.hold(pass_.writes[i], numbers[i]);
      if (outputs_[i])
        when(row_.is_first_lane(), [&] { outputs_[i]->store(row_.number(), numbers[i]); });
    }
  }

 private:
  Loader loader_for(Dispatch& dispatch, const Kernel& kernel, int argument) const {
    const int buffer = pass_.reads[argument];
    const auto writes_it = [&](const Pass& pass) { return pass.writes.contains(buffer); };
    if (std::ranges::none_of(kernel.passes, writes_it)) return nullptr;
    return [&row = row_, buffer = dispatch.option(buffer), dtype = pass_.arguments[argument].dtype](
               Value place, int) { return row.load(buffer, dtype, place); };
  }

  QuadWalk along_a_row(Dispatch& dispatch) const {
    Shape shape = pass_.domain;
    shape[0] = 1;
    return {dispatch, shape, program_.layouts()};
  }

  void map(const Values& starts) const {
    const auto is_held = [&](int buffer) { return row_.holds_row(buffer); };
    const bool holds_any = std::ranges::any_of(pass_.writes, is_held);
    // Its planes may be those that an earlier pass has read.
    if (holds_any) barrier();
    row_.for_steps(steps_, [&](Value number) {
      const QuadWalk::Step step = walk_[number].from(starts);
      const Value place = row_.number() * length_ + step.index;
      const std::vector<Quad> results = program_.quads(step);
      for (int i = 0; i < pass_.writes.size(); ++i) {
        if (outputs_[i]) outputs_[i]->store_quad(place, 1, step.count, results[i]);
        for (int lane = 0; lane < step.width && is_held(pass_.writes[i]); ++lane) {
          row_.hold(pass_.writes[i], place + lesser(step.count - 1, lane), results[i][lane]);
        }
      }
    });
    if (holds_any) barrier();
  }

  // The totals of a row that is not real might fail a check.
  Values map_numbers(const Values& starts) const {
    std::vector<Variable> numbers;
    for (const Argument& output : pass_.outputs)
      numbers.emplace_back(constant(register_type(output.dtype), 0));
    when(row_.is_real(), [&] {
      for (int i = 0; const Value result : program_.at(starts)) numbers[i++] = result;
    });
    Values results;
    results.append(numbers);
    return results;
  }

  Values fold(const Values& starts) const {
    const std::vector<Accumulator> totals = reductions_->start();
    row_.for_steps(steps_,
                   [&](Value number) { add_step(totals, program_, walk_[number].from(starts)); });
    Values results;
    for (const Accumulator& total : totals) {
      row_.gather(total);
      results.push_back(total.result(pass_.outputs[results.size()].dtype));
    }
    return results;
  }

  const Pass& pass_;
  Row& row_;
  Program program_;
  QuadWalk walk_;
  Parameter steps_;
  Parameter length_;
  std::optional<Reductions> reductions_;
  SmallVector<Parameter, 4> row_strides_;
  std::vector<std::optional<Elements>> outputs_;  // None for a local.
};

}  // namespace

bool add_by_rows(CommandList& list, const Kernel& kernel) {
  const RowSplit split(kernel, list.capabilities());
  if (!split.suits) return false;
  Dispatch dispatch(list, "rows");
  Row row(dispatch, split);
  std::vector<RowPass> passes;
  passes.reserve(kernel.passes.size());
  for (const Pass& pass : kernel.passes) passes.emplace_back(dispatch, kernel, pass, row);
  dispatch.run(dispatch.groups_for(split.rows * split.lanes), [&] {
    row.start();
    for (const RowPass& pass : passes) pass.write();
  });
  return true;
}

}  // namespace weft::detail::gpu
