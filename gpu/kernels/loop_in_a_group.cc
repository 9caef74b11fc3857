// For a step that mixes the elements of a carry of some hundreds, as a small recurrent network or a
// stencil does. The threads of one group share each pass, and meet between those that depend on
// each other.

#include <algorithm>
#include <set>

#include "weft/gpu/kernels/loop_step.h"
#include "weft/gpu/kernels/monoid.h"
#include "weft/gpu/kernels/occupancy.h"
#include "weft/gpu/kernels/picks.h"
#include "weft/gpu/kernels/reduce.h"
#include "weft/gpu/kernels/shared_array.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

// Past these, the whole device is faster with a dispatch for each pass.
constexpr int64_t kMostPoints = 1 << 15;
constexpr int kMostInstructions = 512;

constexpr int64_t kSmallestArray = 32;  // So that most sizes share a shader.
constexpr double kWorkOfAPass = 128;    // To find its places, and to wait for the group.

int64_t points_of(const Pass& pass) {
  if (is<Scatter>(pass.primitive)) return element_count(pass.arguments[0].layout.shape);
  return std::max(element_count(pass.domain), element_count(pass.output().layout.shape));
}

// The carry and the temporaries.
struct SharedBuffers {
  struct Room {
    DType dtype;
    int64_t size = 0;
  };

  explicit SharedBuffers(const LoopStep& step, int threads) {
    for (const Pass& pass : step.passes) {
      board = std::max(board, threads * Reductions::words(pass));
      for (int i = 0; const auto& [dtype, layout] : pass.outputs) {
        const int buffer = pass.writes[i++];
        if (step.cursors.contains(buffer)) continue;
        int64_t& size = rooms.try_emplace(buffer, Room{dtype}).first->second.size;
        size = std::max({size, power_of_two(highest_place(layout) + 1), kSmallestArray});
      }
    }
  }

  int64_t bytes() const {
    int64_t words = board;
    for (const auto& [buffer, room] : rooms) words += room.size * words_in(room.dtype);
    return 4 * words;
  }

  std::map<int, Room> rooms;
  int board = 0;  // In words.
};

// Every buffer of the step, declared to a dispatch.
class Storage {
 public:
  using Storer = std::function<void(Value place, Value element)>;

  Storage(Dispatch& dispatch, const LoopStep& step)
      : dispatch_(dispatch), step_(step), shared_(step, dispatch.threads()) {
    for (const auto& [buffer, room] : shared_.rooms) {
      dispatch.option(buffer);
      dispatch.option(room.dtype);
      dispatch.option(room.size);
    }
  }

  // In the shader.
  void start() {
    for (const auto& [buffer, room] : shared_.rooms) {
      arrays_.try_emplace(buffer, register_type(room.dtype), static_cast<int>(room.size));
    }
    board_ = shared_memory(shared_.board);
  }
  void set_step(Value step) { taken_ = step; }
  MemoryId board() const { return board_; }
  const SharedArray& operator[](int buffer) const { return arrays_.at(buffer); }

  // Both take places from the start of the buffer.
  Loader loader(int buffer, DType dtype) const {
    if (shared_.rooms.contains(dispatch_.option(buffer))) {
      return [this, buffer](Value place, int) { return arrays_.at(buffer)[place]; };
    }
    const Elements elements = dispatch_.input(buffer, dtype);
    return [this, elements, advance = advance_of(buffer, dtype)](Value place, int) {
      return elements.load(place + taken_ * advance);
    };
  }
  Storer storer(int buffer, DType dtype) const {
    if (shared_.rooms.contains(dispatch_.option(buffer))) {
      return [this, buffer](Value place, Value element) { arrays_.at(buffer).set(place, element); };
    }
    const Elements elements = dispatch_.output(buffer, dtype);
    return [this, elements, advance = advance_of(buffer, dtype)](Value place, Value element) {
      elements.store(place + taken_ * advance, element);
    };
  }

 private:
  Parameter advance_of(int buffer, DType dtype) const {
    return dispatch_.word(step_.advance(buffer, dtype));
  }

  Dispatch& dispatch_;
  const LoopStep& step_;
  SharedBuffers shared_;
  std::map<int, SharedArray> arrays_;
  MemoryId board_ = {};
  Value taken_;
};

// Declares a pass to a dispatch, and gives the code for it.
class PassWriter {
 public:
  PassWriter(Dispatch& dispatch, const Storage& storage, const Pass& pass)
      : dispatch_(dispatch), storage_(storage), pass_(pass), threads_(dispatch.threads()) {
    dispatch.option(static_cast<int8_t>(pass.primitive.index()));
    for (int i = 0; const auto& [dtype, layout] : pass.outputs) {
      outputs_.push_back([store = storage.storer(pass.writes[i++], dispatch.option(dtype)),
                          first = dispatch.word(layout.offset)](Value place, Value element) {
        store(first + place, element);
      });
    }
  }

  Block code() const {
    if (const Gather* gather = std::get_if<Gather>(&pass_.primitive)) return pick(gather->axis);
    if (const Scatter* scatter = std::get_if<Scatter>(&pass_.primitive)) return update(*scatter);
    return is<Reduce>(pass_.primitive) ? fold() : map();
  }

 private:
  Held held() const {
    return [this](int argument) {
      return storage_.loader(pass_.reads[argument], pass_.arguments[argument].dtype);
    };
  }

  Block map() const {
    const Program program(dispatch_, pass_, held());
    Layouts layouts = program.layouts();
    for (const Argument& output : pass_.outputs) layouts.push_back(output.layout);
    const Walk walk(dispatch_, pass_.domain, layouts);
    const Parameter size = dispatch_.count(element_count(pass_.domain));
    return [*this, program, walk, size] {
      for_range(thread(), size, threads_, [&](Value index) {
        const Values places = walk[index];
        const Values results = program.at(places);
        for (int i = 0; i < results.size(); ++i)
          outputs_[i](places[program.layouts().size() + i], results[i]);
      });
    };
  }

  Block pick(int axis) const {
    const Layout& source = pass_.arguments[0].layout;
    const Loader load = held()(0);
    const Parameter first = dispatch_.word(source.offset);
    const Picks picks(dispatch_, pass_, source, axis, held());
    const Parameter size = dispatch_.count(picks.size());
    return [*this, load, first, picks, size] {
      for_range(thread(), size, threads_,
                [&](Value index) { outputs_[0](index, load(first + picks[index], 0)); });
    };
  }

  Block update(const Scatter& scatter) const {
    const Layout& base = pass_.output().layout;
    const Layout& updates = pass_.arguments[0].layout;
    const Loader load_base = storage_.loader(pass_.writes[0], pass_.output().dtype);
    const Loader load_update = held()(0);
    const Parameter base_start = dispatch_.word(base.offset);
    const Parameter update_start = dispatch_.word(updates.offset);
    const Picks picks(dispatch_, pass_, base, scatter.axis, held());
    const Walk walk(dispatch_, updates.shape, {updates});
    const Parameter size = dispatch_.count(picks.size());
    return [=, *this, how = dispatch_.option(scatter.combine)] {
      for_range(thread(), size, threads_, [&](Value index) {
        const Value place = picks[index];
        const Value old = load_base(base_start + place, 0);
        const Value given = load_update(update_start + walk[index][0], 0);
        outputs_[0](place, combine(how, pass_.output().dtype, old, given));
      });
    };
  }

  Block fold() const {
    const Reductions reductions(dispatch_, pass_);
    const Program program(dispatch_, pass_, held());
    const Space kept(pass_, program.layouts(), /*is_folded=*/false);
    const Space folded(pass_, program.layouts(), /*is_folded=*/true);
    const Walk rows(dispatch_, kept.shape, kept.layouts);
    const QuadWalk walk(dispatch_, folded.shape, folded.layouts, /*band=*/1, /*width=*/1);
    const Parameter outputs = dispatch_.count(kept.size());
    const Parameter length = dispatch_.count(folded.size());
    const Parameter lanes = dispatch_.count(
        std::clamp<int64_t>(threads_ / power_of_two(kept.size()), 1, power_of_two(folded.size())));
    return [*this, reductions, program, rows, walk, outputs, length, lanes] {
      for_range(0, outputs, threads_ / lanes, [&](Value first) {
        const Value row = first + thread() / lanes;
        const Values starts = rows[row];
        const std::vector<Accumulator> totals = reductions.start();
        for_range(thread() % lanes, select(row < outputs, length, 0), lanes,
                  [&](Value i) { add_step(totals, program, walk[i].from(starts)); });
        for (int i = 0; const Accumulator& total : totals) {
          total.gather(dispatch_.capabilities(), storage_.board(), lanes, 1);
          when(row < outputs && thread() % lanes == 0,
               [&] { outputs_[i](row, total.result(pass_.outputs[i].dtype)); });
          ++i;
        }
      });
    };
  }

  Dispatch& dispatch_;
  const Storage& storage_;
  const Pass& pass_;
  int threads_;
  std::vector<Storage::Storer> outputs_;
};

// Whether each pass has to wait for those before it.
std::vector<bool> find_waits(const std::vector<Pass>& passes) {
  std::vector<bool> waits;
  std::set<int> read;
  std::set<int> written;
  const auto was_read = [&](int buffer) { return read.contains(buffer); };
  const auto was_written = [&](int buffer) { return written.contains(buffer); };
  for (const Pass& pass : passes) {
    waits.push_back(std::ranges::any_of(pass.reads, was_written) ||
                    std::ranges::any_of(pass.writes, was_written) ||
                    std::ranges::any_of(pass.writes, was_read));
    if (waits.back()) {
      read.clear();
      written.clear();
    }
    read.insert(pass.reads.begin(), pass.reads.end());
    written.insert(pass.writes.begin(), pass.writes.end());
  }
  return waits;
}

void run(Dispatch& dispatch, const LoopStep& step, const LoopMethod::Repeat& repeat) {
  dispatch.option('g');
  Storage storage(dispatch, step);
  std::vector<Block> passes;
  passes.reserve(step.passes.size());
  for (const Pass& pass : step.passes) passes.push_back(PassWriter(dispatch, storage, pass).code());

  struct Carried {
    int buffer;
    Elements first;
    Elements last;
    Parameter size;
  };
  std::vector<Carried> carry;
  for (int i = 0; i < step.carries(); ++i) {
    const auto& [dtype, layout] = step.carry[i];
    if (element_count(layout.shape) == 0) continue;
    carry.push_back({dispatch.option(i), dispatch.input(i, dtype),
                     dispatch.output(step.result_of(i), dtype),
                     dispatch.count(element_count(layout.shape))});
  }

  dispatch.run(1, [&] {
    storage.start();
    for (const Carried& each : carry) {
      for_range(thread(), each.size, dispatch.threads(),
                [&](Value i) { storage[each.buffer].set(i, each.first.load(i)); });
    }
    barrier();
    const std::vector<bool> waits = find_waits(step.passes);
    const auto goes_on = [&] {
      const Value flag = storage[0][0];
      barrier();
      return flag;
    };
    repeat(goes_on, [&](Value taken, Value) {
      storage.set_step(taken);
      for (size_t i = 0; i < passes.size(); ++i) {
        if (waits[i]) barrier();
        passes[i]();
      }
      barrier();
    });
    for (const Carried& each : carry) {
      for_range(thread(), each.size, dispatch.threads(),
                [&](Value i) { each.last.store(i, storage[each.buffer][i]); });
    }
  });
}

}  // namespace

std::optional<LoopMethod> loop_in_a_group(const LoopStep& step, const Capabilities& device) {
  int64_t points = 0;
  int instructions = 0;
  double serial_work = 0;
  for (const Pass& pass : step.passes) {
    points += points_of(pass);
    instructions += pass.program.size();
    serial_work +=
        static_cast<double>(ceil_divide(points_of(pass), device.threads)) * work_of(pass) +
        kWorkOfAPass;
  }
  // WGSL does not let a value in shared memory decide whether a barrier is reached.
  const bool fits = points <= kMostPoints && instructions <= kMostInstructions &&
                    (device.can_wait || !step.is_while) &&
                    SharedBuffers(step, device.threads).bytes() <= device.shared_bytes;
  return fits ? std::optional(LoopMethod{serial_work, serial_work * device.threads, run})
              : std::nullopt;
}

}  // namespace weft::detail::gpu
