#include "weft/array/schedule/merging.h"

#include <algorithm>
#include <span>
#include <utility>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/fusion.h"

namespace weft::detail {
namespace {

// How many kernels back a partner is looked for, which keeps the search linear.
constexpr size_t kWindow = 12;
// A pass with more has too many streams for memory.
constexpr int kMostOutputs = 8;
constexpr int kMostArguments = 3 * kMaxOperations;

// Goes through the tasks in order, and offers each, as `later`, to those shortly before it, as
// `earlier`. The two can be combined if either can move next to the other: `combine` then leaves
// both in `earlier`, and the search goes on with that.
template <class Suits, class Combine>
void combine_neighbours(Tasks& tasks, const Suits& suits, const Combine& combine) {
  Tasks done;
  done.reserve(tasks.size());
  for (std::unique_ptr<Task>& next : tasks) {
    done.push_back(std::move(next));
    size_t later = done.size() - 1;
    for (size_t earlier = later, left = kWindow; earlier-- > 0 && left-- > 0;) {
      Task& first = *done[earlier];
      Task& second = *done[later];
      const auto between = std::span(done).subspan(earlier + 1, later - earlier - 1);
      if (first.kernel.backend != second.kernel.backend || !suits(first, second, between)) continue;
      const auto holds_back_second = [&](const auto& task) { return second.depends_on(*task); };
      // A base can be updated in place only after its last reader.
      const auto holds_back_first = [&](const auto& task) {
        return task->depends_on(first) || task->role == Task::Role::kCopiesBase;
      };
      const bool second_rises = std::ranges::none_of(between, holds_back_second);
      if (!second_rises && std::ranges::any_of(between, holds_back_first)) continue;

      combine(first, second);
      for (const Origin& origin : second.origins) first.add_origin(origin);
      if (!second_rises) std::swap(done[earlier], done[later]);
      done.erase(done.begin() + static_cast<ptrdiff_t>(second_rises ? later : earlier));
      later = second_rises ? earlier : later - 1;
    }
  }
  tasks = std::move(done);
}

// Whether `reader` takes each element of what `writer` writes just where that writes it.
bool reads_in_step(const Draft& draft, const Pass& reader, const Pass& writer) {
  for (int i = 0; i < reader.reads.size(); ++i) {
    const int buffer = reader.reads[i];
    const int64_t output = std::ranges::find(writer.writes, buffer) - writer.writes.begin();
    if (output == writer.writes.size()) continue;
    if (!draft.covers(writer.outputs[output], buffer) ||
        !draft.covers(reader.arguments[i], buffer)) {
      return false;
    }
  }
  return true;
}

// Whether both read one array as large as their domain, or write parts of one.
bool share_memory(const Draft& draft, const Pass& a, const Pass& b) {
  const int64_t size = element_count(a.domain);
  const auto is_shared_input = [&](int buffer) {
    return buffer != kNoBuffer && draft.function[buffer].size >= size && b.reads.contains(buffer);
  };
  return std::ranges::any_of(a.reads, is_shared_input) ||
         std::ranges::any_of(a.writes, [&](int buffer) { return b.writes.contains(buffer); });
}

// The others go in order, or may stop early, and so have loops of their own.
bool can_have_siblings(const Pass& pass) {
  const Reduction reduction = pass.reduction(0);
  return !finds_position(reduction) && reduction != Reduction::kProd &&
         pass.output().dtype != bool_;
}

class Merger {
 public:
  explicit Merger(Draft& draft) : draft_(draft) {}

  bool suits(const Task& first, const Task& second,
             std::span<const std::unique_ptr<Task>> between) const {
    const Pass& a = first.pass();
    const Pass& b = second.pass();
    if (a.domain != b.domain || a.arguments.size() + b.arguments.size() > kMostArguments ||
        a.program.size() + b.program.size() > first.kernel.backend->traits().longest_program) {
      return false;
    }
    if (first.is_plain<Map>() && second.is_plain<Map>()) return maps_suit(first, second, between);
    if (!second.is_plain<Reduce>()) return false;
    if (first.is_plain<Map>()) {
      const auto ends_here = [&](int buffer) {
        return second.reads(buffer) && draft_.is_private_to(second, buffer);
      };
      return !has_cuts(a) && std::ranges::all_of(a.writes, ends_here) &&
             reads_in_step(draft_, b, a);
    }
    return first.is_plain<Reduce>() && can_have_siblings(a) && can_have_siblings(b) &&
           std::get<Reduce>(a.primitive).axes == std::get<Reduce>(b.primitive).axes &&
           a.outputs.size() + b.outputs.size() <= kMostOutputs && !second.depends_on(first) &&
           share_memory(draft_, a, b);
  }

  void combine(Task& first, const Task& second) {
    Pass& merged = first.pass();
    const Pass& added = second.pass();
    count_reads(merged, -1);
    count_reads(added, -1);
    SmallVector<int, 32> images;
    for (const Instruction& instruction : added.program) {
      const int buffer =
          instruction.has_argument() ? added.reads[instruction.operands[0]] : kNoBuffer;
      const int64_t output = std::ranges::find(merged.writes, buffer) - merged.writes.begin();
      images.push_back(output < merged.writes.size()
                           ? merged.results[output]
                           : emit_copy(merged, added, instruction, images));
    }
    count_reads(merged, 1);

    for (int i = merged.writes.size() - 1; i >= 0 && is<Map>(merged.primitive); --i) {
      const Draft::Use& use = draft_.uses[merged.writes[i]];
      // Nothing may read a concatenation, and yet it must be written whole if any part is.
      if (use.is_output || use.reads > 0 || !draft_.covers(merged.outputs[i], merged.writes[i]))
        continue;
      merged.writes.erase_at(i);
      merged.outputs.erase_at(i);
      merged.results.erase_at(i);
    }
    if (merged.outputs.empty()) {
      merged.primitive = added.primitive;
    } else if (is<Reduce>(added.primitive)) {
      merged.sibling_reductions.push_back(added.reduction(0));
    }
    merged.sibling_reductions.append(added.sibling_reductions);
    for (const int result : added.results) merged.results.push_back(images[result]);
    merged.outputs.append(added.outputs);
    merged.writes.append(added.writes);
  }

 private:
  bool maps_suit(const Task& first, const Task& second,
                 std::span<const std::unique_ptr<Task>> between) const {
    const Pass& a = first.pass();
    const Pass& b = second.pass();
    const auto is_still_stored = [&](int buffer) { return !draft_.is_private_to(second, buffer); };
    const bool is_chained = second.depends_on(first);
    const int most =
        is_chained ? first.kernel.backend->traits().most_chained_outputs : kMostOutputs;
    if (std::ranges::count_if(a.writes, is_still_stored) + b.writes.size() > most) return false;
    if (is_chained) {
      if (!reads_in_step(draft_, b, a)) return false;
    } else if (!share_memory(draft_, a, b) || would_crowd_memory(first, second, between)) {
      return false;
    }
    Cuts cuts = cuts_of(a);
    cuts.append(cuts_of(b));
    return cuts.empty() || count_boxes(std::move(cuts)) <= kMaxBoxes;
  }

  // Whether both make temporaries, of which the first may be gone before the second is needed.
  bool would_crowd_memory(const Task& first, const Task& second,
                          std::span<const std::unique_ptr<Task>> between) const {
    const auto is_output = [&](int buffer) { return draft_.uses[buffer].is_output; };
    return !std::ranges::all_of(second.pass().writes, is_output) &&
           std::ranges::any_of(between, [&](const auto& task) { return task->depends_on(first); });
  }

  void count_reads(const Pass& pass, int change) {
    for (const int buffer : pass.reads) {
      if (buffer != kNoBuffer) draft_.uses[buffer].reads += change;
    }
  }

  Draft& draft_;
};

// Has the product written into an output of `map`, which goes last, if one is of its size.
void compute_in_place(Draft& draft, Pass& product, Pass& map) {
  const int old = product.writes[0];
  for (int i = 0; i < map.outputs.size(); ++i) {
    const int buffer = map.writes[i];
    if (!draft.covers(map.outputs[i], buffer) || !draft.covers(product.output(), buffer)) continue;
    draft.uses[buffer].reads += std::exchange(draft.uses[old].reads, 0);
    std::ranges::replace(map.reads, old, buffer);
    product.writes[0] = buffer;
    std::swap(map.outputs[i], map.outputs.back());
    std::swap(map.writes[i], map.writes.back());
    std::swap(map.results[i], map.results.back());
    return;
  }
}

}  // namespace

void merge_passes(Draft& draft) {
  Merger merger(draft);
  combine_neighbours(
      draft.tasks, [&](const auto&... arguments) { return merger.suits(arguments...); },
      [&](Task& first, const Task& second) { merger.combine(first, second); });
}

void attach_epilogues(Draft& draft) {
  const auto suits = [&](const Task& first, const Task& second, const auto&) {
    return first.is_plain<Matmul>() && second.is_plain<Map>() && second.depends_on(first) &&
           !has_cuts(second.pass()) && reads_in_step(draft, second.pass(), first.pass());
  };
  combine_neighbours(draft.tasks, suits, [&](Task& first, Task& second) {
    if (const int product = first.pass().writes[0]; draft.is_private_to(second, product)) {
      if (first.kernel.backend->traits().holds_products) {
        first.locals.push_back(product);
      } else {
        compute_in_place(draft, first.pass(), second.pass());
      }
    }
    first.kernel.kind = Kernel::Kind::kEpilogue;
    first.kernel.passes.push_back(std::move(second.pass()));
  });
}

}  // namespace weft::detail
