// Each group folds some outputs, with several threads to each. Where that leaves a device idle, the
// folded axes are also cut into spans, and a second dispatch folds the results of those.

#include "weft/gpu/kernels/reduce.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/monoid.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kBusyThreads = 1 << 18;  // Enough for the largest cards.
constexpr int64_t kCoalesced = 32;         // Neighbouring threads that should read neighbours.
constexpr int64_t kFewestStepsToSplit = 16;
constexpr int64_t kMostSteps = 2048;  // For one thread: it bounds a sum's error, and a loop's time.

int64_t power_of_two(int64_t at_least) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(at_least)));
}

// Some of a kernel's axes.
struct Space {
  Space(const Pass& pass, const Layouts& all, const Dims& folded, bool is_folded)
      : layouts(all.size(), Layout()) {
    for (int axis = 0; axis < pass.domain.size(); ++axis) {
      if (folded.contains(axis) != is_folded) continue;
      shape.push_back(pass.domain[axis]);
      for (int i = 0; i < all.size(); ++i) layouts[i].strides.push_back(all[i].strides[axis]);
    }
    collapse(shape, layouts);
  }

  int64_t size() const { return element_count(shape); }
  int64_t steps(int width) const {
    return size() / shape.back() * ceil_divide(shape.back(), width);
  }
  int64_t dense_layouts() const {
    return std::ranges::count_if(layouts, [](const Layout& l) { return l.strides.back() == 1; });
  }

  Shape shape;
  Layouts layouts;
};

// How the threads share the work.
struct WorkSplit {
  WorkSplit(const Space& kept, const Space& folded, const Capabilities& device, bool may_split) {
    const int64_t threads = device.threads;
    const int64_t outputs = kept.size();
    const int64_t steps = folded.steps(device.step);
    const int64_t wanted = power_of_two(ceil_divide(kBusyThreads, outputs));
    const bool reads_across = kept.dense_layouts() > folded.dense_layouts();
    const int64_t most =
        reads_across ? threads / std::min(power_of_two(outputs), kCoalesced) : threads;
    const int64_t fewest = reads_across ? 1 : std::min(power_of_two(steps / 4), kCoalesced);
    lanes = std::min({std::max(wanted, fewest), power_of_two(steps), most});
    spacing = reads_across ? threads / lanes : 1;
    blocks = ceil_divide(outputs, threads / lanes);
    if (may_split) {
      const int64_t useful =
          std::min(2 * kBusyThreads / (blocks * threads), steps / (lanes * kFewestStepsToSplit));
      spans = std::max(useful, ceil_divide(steps, lanes * kMostSteps));
    }
    span = ceil_divide(ceil_divide(steps, spans), lanes) * lanes;
    spans = ceil_divide(steps, span);
  }

  int64_t lanes;    // The threads for one output,
  int64_t spacing;  // which are this far apart in their group.
  int64_t blocks;   // The groups that it takes to cover the outputs once.
  int64_t spans = 1;
  int64_t span;  // In steps.
};

// A running result: a value, and for the arg forms its position.
class Accumulator {
 public:
  Accumulator(Reduction reduction, DType dtype)
      : reduction_(reduction), dtype_(dtype), value_(identity(reduction, dtype)), position_(~0U) {}

  Value value() const { return value_; }
  Value position() const { return position_; }

  void add(Value value, Value position, Value counts) const {
    const Value old = value_;
    if (!finds_position(reduction_)) {
      value_ = select(counts, combine(reduction_, dtype_, old, value), old);
      return;
    }
    const Value takes =
        counts && (beats(value, old) || (!beats(old, value) && position < position_));
    value_ = select(takes, value, old);
    position_ = select(takes, position, position_);
  }

  // Leaves the total of `lanes` threads, `spacing` apart, in the first of them.
  void gather(const Capabilities& device, Value lanes, Value spacing) const {
    const int count = words().size();
    const MemoryId board = shared_memory(device.threads * count);
    const Variable distance(spacing);
    const auto repeat_below = [&](Value end, const std::function<Values(Values)>& exchange) {
      loop([&] {
        break_unless(distance < end);
        const Values other = exchange(words());
        add(from_words(other, value_.get().type()), other.back(), true);
        distance = distance * 2;
      });
    };
    if (device.subgroup_size > 0) {
      repeat_below(lesser(lanes * spacing, device.subgroup_size), [&](Values own) {
        for (Value& word : own) word = shuffle_xor(word, distance);
        return own;
      });
    }
    repeat_below(lanes * spacing, [&](Values own) {
      for (int i = 0; i < count; ++i) store(board, thread() + i * device.threads, own[i]);
      barrier();
      for (int i = 0; i < count; ++i)
        own[i] = load(board, (thread() ^ distance) + i * device.threads);
      barrier();
      return own;
    });
  }

 private:
  Values words() const {
    Values all = words_of(value_);
    if (finds_position(reduction_)) all.push_back(position_);
    return all;
  }

  Value beats(Value a, Value b) const {
    if (dtype_ == bool_) return reduction_ == Reduction::kArgMax ? a && !b : b && !a;
    const Value in_order = reduction_ == Reduction::kArgMax ? b < a : a < b;
    if (!detail::is_float(dtype_)) return in_order;
    return in_order || (scalar::is_nan(a) && !scalar::is_nan(b));
  }

  Reduction reduction_;
  DType dtype_;
  Variable value_;
  Variable position_;
};

// What the first dispatch leaves for the second: a row of `spans` results for each output.
struct Partials {
  int64_t spans;
  BufferRef values;
  BufferRef positions;  // For the arg forms.
  bool compiled;
};

// Writes `output`, or else returns more than one span. The second dispatch is given `earlier`.
Partials fold(Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output, Intent intent,
              const Partials* earlier) {
  const auto& [reduction, axes] = std::get<Reduce>(pass.primitive);
  const DType dtype = pass.program[pass.results[0]].dtype;
  const bool is_arg = finds_position(reduction);

  Dispatch dispatch(runtime, "reduce");
  dispatch.option(reduction);
  const Program program(dispatch, pass, buffers);
  const Space kept(pass, program.layouts(), axes, false);
  const Space folded(pass, program.layouts(), axes, true);
  const WorkSplit sharing(kept, folded, dispatch.capabilities(), earlier == nullptr);

  // The arg forms write their values whether or not a second dispatch wants them.
  Partials partials = {sharing.spans, BufferRef(), BufferRef(), false};
  const int64_t results = intent == Intent::kRun ? kept.size() * sharing.spans : 1;
  if (sharing.spans > 1 || is_arg) partials.values = runtime.allocate(results * dtype.itemsize());
  if (sharing.spans > 1 && is_arg) partials.positions = runtime.allocate(results * 8);
  const auto target = [&](const BufferRef& own) -> Buffer& { return own ? *own : output; };
  const Elements values = dispatch.output(target(partials.values), dtype);
  std::optional<Elements> positions;
  std::optional<Elements> earlier_positions;
  if (is_arg) positions = dispatch.output(target(partials.positions), int64);
  if (is_arg && earlier != nullptr)
    earlier_positions = dispatch.input(target(earlier->positions), int64);

  const Walk rows(dispatch, kept.shape, kept.layouts);
  const QuadWalk walk(dispatch, folded.shape, folded.layouts);
  const Parameter outputs = dispatch.count(kept.size());
  const Parameter length = dispatch.count(folded.size());
  const Parameter steps = dispatch.word(walk.steps());
  const Parameter lanes = dispatch.word(sharing.lanes);
  const Parameter spacing = dispatch.word(sharing.spacing);
  const Parameter blocks = dispatch.word(sharing.blocks);
  const Parameter spans = dispatch.word(sharing.spans);
  const Parameter span = dispatch.word(sharing.span);

  const int64_t groups = intent == Intent::kRun ? sharing.blocks * sharing.spans : 0;
  partials.compiled = dispatch.run(groups, [&, reduction = reduction] {
    const Value lane = thread() / spacing % lanes;
    const Value slot = thread() % spacing + thread() / (spacing * lanes) * spacing;
    const Value row = group() % blocks * (dispatch.threads() / lanes) + slot;
    const Value part = group() / blocks;
    const Value end = select(row < outputs, lesser((part + 1) * span, steps), 0);

    const Accumulator total(reduction, dtype);
    const Values starts = rows[row];
    for_range(part * span + lane, end, lanes, [&](Value number) {
      QuadWalk::Step step = walk[number];
      for (int i = 0; i < starts.size(); ++i) step.places[i] = step.places[i] + starts[i];
      program.for_each(step, [&](Value i, const Values& result) {
        total.add(result[0], step.index + i, i < step.count);
      });
    });
    total.gather(dispatch.capabilities(), lanes, spacing);

    when(lane == 0 && row < outputs, [&] {
      const Value place = row * spans + part;
      values.store(place, total.value());
      if (!positions) return;
      // Spans are in order, so the first to hold the winner holds the first winner.
      positions->store(place, earlier_positions
                                  ? earlier_positions->load(row * length + total.position())
                                  : convert(total.position(), Type::kI64));
    });
  });
  return partials;
}

}  // namespace

bool reduce(Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output, Intent intent) {
  const Partials partials = fold(runtime, pass, buffers, output, intent, nullptr);
  if (partials.spans == 1 && !partials.compiled) return false;

  const DType dtype = pass.program[pass.results[0]].dtype;
  const int64_t outputs = element_count(pass.output().layout.shape);
  const Pass second =
      plain_pass(Reduce{std::get<Reduce>(pass.primitive).reduction, {1}},
                 {dtype, Layout({outputs, partials.spans})}, pass.output().dtype, {outputs, 1});
  const Buffer* const values = partials.values ? partials.values.get() : &output;
  fold(runtime, second, {&values, 1}, output, partials.spans > 1 ? intent : Intent::kPrecompile,
       &partials);
  return partials.compiled;
}

void run(const Reduce&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output) {
  reduce(runtime, pass, buffers, output, Intent::kRun);
}

}  // namespace weft::detail::gpu
