// Each group folds some outputs, with several threads to each. Where that leaves a device idle, the
// folded axes are also cut into spans, and a second dispatch folds the results of those.

#include "weft/gpu/kernels/reduce.h"

#include <algorithm>
#include <optional>

#include "weft/gpu/kernels/occupancy.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kFewestStepsToSplit = 16;
constexpr int64_t kMostSteps = 2048;  // For one thread: it bounds a sum's error, and a loop's time.

int64_t steps_in(const Space& space, int width) {
  return space.size() / space.shape.back() * ceil_divide(space.shape.back(), width);
}

int64_t dense_layouts(const Space& space) {
  return std::ranges::count_if(space.layouts,
                               [](const Layout& l) { return l.strides.back() == 1; });
}

DType term_dtype(const Pass& pass, int result) { return pass.program[pass.results[result]].dtype; }

// How the threads share the work.
struct WorkSplit {
  WorkSplit(const Space& kept, const Space& folded, const Capabilities& device, bool may_split) {
    const int64_t threads = device.threads;
    const int64_t outputs = kept.size();
    const int64_t steps = steps_in(folded, device.step);
    const int64_t wanted = power_of_two(ceil_divide(kBusyThreads, outputs));
    const bool reads_across = dense_layouts(kept) > dense_layouts(folded);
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

// What the first dispatch leaves for the second: a row of `spans` results for each output.
struct Partials {
  int64_t spans;
  SmallVector<int, 2> values = {};  // A buffer for each reduction.
  int positions = kNoBuffer;        // For the arg forms, which have no siblings.
  bool compiled = false;
};

// Where one dispatch puts its totals: among the partials if there are several spans.
class Totals {
 public:
  Totals(Dispatch& dispatch, const Pass& pass, const Partials& own, const Partials* earlier,
         const Finish* finish) {
    const bool is_last = own.spans == 1;
    const bool is_arg = finds_position(pass.reduction(0));
    if (dispatch.option(is_last && finish != nullptr)) {
      epilogue_.emplace(dispatch, *finish, term_dtype(pass, 0), /*row_length=*/1);
      return;
    }
    // The arg forms write their values whether or not a second dispatch wants them.
    for (int i = 0; i < pass.outputs.size(); ++i) {
      values_.push_back(is_last && !is_arg ? dispatch.output(pass.writes[i], pass.outputs[i].dtype)
                                           : dispatch.output(own.values[i], term_dtype(pass, i)));
    }
    if (is_arg) positions_ = dispatch.output(is_last ? pass.writes[0] : own.positions, int64);
    if (is_arg && earlier != nullptr) earlier_ = dispatch.input(earlier->positions, int64);
  }

  // `first` is where the output's terms start among the earlier partials.
  void store(Value place, Value first, const std::vector<Accumulator>& totals) const {
    if (epilogue_) return epilogue_->store(place, totals[0].value());
    if (!positions_) {
      for (size_t i = 0; i < totals.size(); ++i) {
        values_[i].store(place, totals[i].result(values_[i].dtype()));
      }
      return;
    }
    values_[0].store(place, totals[0].value());
    // Spans are in order, so the first to hold the winner holds the first winner.
    positions_->store(
        place, earlier_ ? earlier_->load(first + totals[0].position()) : totals[0].result(int64));
  }

 private:
  std::optional<Epilogue> epilogue_;
  std::vector<Elements> values_;
  std::optional<Elements> positions_;
  std::optional<Elements> earlier_;
};

// Writes the outputs, or else returns more than one span. The second dispatch is given `earlier`.
Partials fold(CommandList& list, const Pass& pass, Intent intent, const Partials* earlier,
              const Finish* finish) {
  Dispatch dispatch(list, "reduce");
  const Reductions reductions(dispatch, pass);
  const Program program(dispatch, pass);
  const Space kept(pass, program.layouts(), /*is_folded=*/false);
  const Space folded(pass, program.layouts(), /*is_folded=*/true);
  const WorkSplit sharing(kept, folded, dispatch.capabilities(), earlier == nullptr);

  Partials partials = {sharing.spans};
  const int64_t results = kept.size() * sharing.spans;
  for (int i = 0; i < pass.results.size(); ++i) {
    partials.values.push_back(list.temporary(results * term_dtype(pass, i).itemsize()));
  }
  partials.positions = list.temporary(results * int64.itemsize());
  const Totals destination(dispatch, pass, partials, earlier, finish);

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
  partials.compiled = dispatch.run(groups, [&] {
    const Value lane = thread() / spacing % lanes;
    const Value slot = thread() % spacing + thread() / (spacing * lanes) * spacing;
    const Value row = group() % blocks * (dispatch.threads() / lanes) + slot;
    const Value part = group() / blocks;
    const Value end = select(row < outputs, lesser((part + 1) * span, steps), 0);

    const std::vector<Accumulator> totals = reductions.start();
    const Values starts = rows[row];
    for_range(part * span + lane, end, lanes,
              [&](Value number) { add_step(totals, program, walk[number].from(starts)); });
    const MemoryId board = shared_memory(dispatch.threads() * Reductions::words(pass));
    for (const Accumulator& total : totals)
      total.gather(dispatch.capabilities(), board, lanes, spacing);
    when(lane == 0 && row < outputs,
         [&] { destination.store(row * spans + part, row * length, totals); });
  });
  return partials;
}

}  // namespace

Space::Space(const Pass& pass, const Layouts& all, bool is_folded) : layouts(all.size(), Layout()) {
  for (int axis = 0; axis < pass.domain.size(); ++axis) {
    if (std::get<Reduce>(pass.primitive).axes.contains(axis) != is_folded) continue;
    shape.push_back(pass.domain[axis]);
    for (int i = 0; i < all.size(); ++i) layouts[i].strides.push_back(all[i].strides[axis]);
  }
  collapse(shape, layouts);
}

Reductions::Reductions(Dispatch& dispatch, const Pass& pass) : pass_(pass) {
  dispatch.option(static_cast<int8_t>(pass.results.size()));
  for (int i = 0; i < pass.results.size(); ++i) dispatch.option(pass.reduction(i));
}

int Reductions::words(const Pass& pass) {
  int most = 0;
  for (int i = 0; i < pass.results.size() && is<Reduce>(pass.primitive); ++i) {
    most = std::max(most, Accumulator::words(pass.reduction(i), term_dtype(pass, i)));
  }
  return most;
}

std::vector<Accumulator> Reductions::start() const {
  std::vector<Accumulator> totals;
  totals.reserve(pass_.results.size());
  for (int i = 0; i < pass_.results.size(); ++i)
    totals.emplace_back(pass_.reduction(i), term_dtype(pass_, i));
  return totals;
}

void add_step(const std::vector<Accumulator>& totals, const Program& program,
              const QuadWalk::Step& step) {
  program.for_each(step, [&](Value lane, const Values& terms) {
    for (int i = 0; i < terms.size(); ++i)
      totals[i].add(terms[i], step.index + lane, lane < step.count);
  });
}

bool reduce(CommandList& list, const Pass& pass, Intent intent, const Finish* finish) {
  const Partials partials = fold(list, pass, intent, nullptr, finish);
  if (partials.spans == 1 && (!partials.compiled || finish != nullptr)) return partials.compiled;

  const Shape domain = {element_count(pass.output().layout.shape), partials.spans};
  Pass second(Reduce{pass.reduction(0), {1}}, domain);
  second.sibling_reductions = pass.sibling_reductions;
  second.outputs = pass.outputs;
  second.writes = pass.writes;
  for (int i = 0; i < pass.results.size(); ++i) {
    second.results.push_back(
        emit_load(second, partials.values[i], {term_dtype(pass, i), Layout(domain)}));
  }
  fold(list, second, partials.spans > 1 ? intent : Intent::kPrecompile, &partials, finish);
  return partials.compiled;
}

void add(const Reduce&, CommandList& list, const Pass& pass) { reduce(list, pass, Intent::kRun); }

}  // namespace weft::detail::gpu
