#include "weft/array/schedule/rows.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail {
namespace {

// Enough for a layer norm and its gradient; it keeps the search linear.
constexpr size_t kMostPasses = 16;

// Where a back end has bands, passes with rows of different lengths may join if there are this many
// rows, and none is too long to stay in a cache.
constexpr int64_t kFewestMixedRows = 32;
constexpr int64_t kLongestMixedRow = 16 << 10;
// Rows up to this long can be unrolled together, and so are kept apart from longer ones.
constexpr int64_t kLongestShortRow = 32;

// A product joins if it is cheap to pack its right side again for each band.
constexpr int64_t kWidestBandedProduct = 128;

// How a pass divides into rows.
struct Rows {
  bool is_short() const { return length <= kLongestShortRow; }

  int leading_axes;
  int64_t count;
  int64_t length;
};

Rows split_at(const Pass& pass, int leading_axes) {
  const int64_t count = element_count(sub_shape(pass.domain, 0, leading_axes));
  const Shape& largest = is<Gather>(pass.primitive) ? pass.output().layout.shape : pass.domain;
  return {leading_axes, count, element_count(largest) / count};
}

bool can_mix(const Task& task, const Rows& rows) {
  return task.kernel.backend->traits().band != nullptr && rows.count >= kFewestMixedRows &&
         rows.length <= kLongestMixedRow;
}

// The leading axes whose places the task keeps apart, or nothing if it cannot be cut at all.
std::optional<int> independent_axes(const Task& task) {
  const Pass& pass = task.pass();
  int axes = pass.domain.size();
  if (task.is_plain<Reduce>()) {
    const Dims& reduced = std::get<Reduce>(pass.primitive).axes;
    return reduced.empty() ? std::nullopt : std::optional<int>(reduced[0]);
  }
  if (task.is_plain<Gather>() && std::get<Gather>(pass.primitive).axis == 0) return axes;
  if (task.is_plain<Matmul>() && axes == 2) {
    const Shape& right = pass.arguments[1].layout.shape;
    const bool is_small =
        std::ranges::max(right) <= kWidestBandedProduct && right[1] > kLongestShortRow;
    return is_small && pass.domain[0] >= element_count(right) / 4 ? std::optional(1) : std::nullopt;
  }
  if (!task.is_plain<Map>()) return std::nullopt;
  for (const Cut& cut : cuts_of(pass)) axes = std::min(axes, cut.axis);
  return axes;
}

bool folds_rows(const Pass& pass, const Rows& rows) {
  const Reduce* reduce = std::get_if<Reduce>(&pass.primitive);
  return reduce != nullptr && rows.leading_axes + reduce->axes.size() == pass.domain.size();
}

// The rows round which a group may grow: those of a reduction or a gather, or of a short last axis.
std::optional<Rows> rows_of(const Task& task) {
  const std::optional<int> axes = independent_axes(task);
  const Pass& pass = task.pass();
  if (!axes || is<Matmul>(pass.primitive)) return std::nullopt;
  const bool maps = is<Map>(pass.primitive);
  const Rows rows =
      split_at(pass, maps ? std::max(std::min(*axes, pass.domain.size() - 1), 0) : *axes);
  if (folds_rows(pass, rows)) return rows;
  return can_mix(task, rows) && (!maps || rows.is_short()) ? std::optional(rows) : std::nullopt;
}

// How the task divides into the same rows, if it does. A map may also have one element for each.
std::optional<Rows> matching_rows(const Task& task, const Rows& wanted) {
  const std::optional<int> axes = independent_axes(task);
  const Pass& pass = task.pass();
  for (int leading = 0; leading <= axes.value_or(-1); ++leading) {
    const Rows own = split_at(pass, leading);
    // A reduction's rows start with its first axis, if only axes of one come before that.
    const bool can_wait =
        is<Reduce>(pass.primitive) && leading < *axes && pass.domain[leading] == 1;
    if (own.count != wanted.count || can_wait) continue;
    const bool maps = is<Map>(pass.primitive) && !has_cuts(pass);
    const bool is_alike =
        own.length == wanted.length ? maps || folds_rows(pass, own) : maps && own.length == 1;
    const bool mixes =
        can_mix(task, own) && can_mix(task, wanted) && own.is_short() == wanted.is_short();
    return is_alike || mixes ? std::optional(own) : std::nullopt;
  }
  return std::nullopt;
}

Shape with_one_leading_axis(const Shape& shape, const Rows& rows) {
  Shape merged = sub_shape(shape, rows.leading_axes, shape.size());
  merged.insert_at(0, rows.count);
  return merged;
}

// Whether each row of a layout lies within its own `pitch` elements.
bool stays_in_rows(const Layout& layout, int64_t pitch) {
  return layout.strides[0] == pitch && Reach(layout).high < layout.shape[0] * pitch;
}

// Whether each row of `reader` reads no row of an output of `writer` but its own.
bool stays_in_its_row(const Pass& reader, const Pass& writer) {
  for (int i = 0; i < reader.reads.size(); ++i) {
    const int64_t output =
        std::ranges::find(writer.writes, reader.reads[i]) - writer.writes.begin();
    if (output == writer.writes.size() || writer.domain[0] == 1) continue;
    if (!has_rows(reader, i) ||
        !stays_in_rows(reader.arguments[i].layout, writer.outputs[output].layout.strides[0])) {
      return false;
    }
  }
  return true;
}

// A run of tasks around one, as it grows.
class Group {
 public:
  Group(const Draft& draft, const Backend& backend, const Rows& rows)
      : draft_(draft), backend_(backend), rows_(rows) {}

  size_t size() const { return members_.size(); }

  // Both take the task if it fits, and return whether it did.
  bool append(std::unique_ptr<Task>& task) {
    std::optional<Pass> pass = as_row_pass(*task);
    const auto can_follow = [&](const Member& other) {
      return stays_in_its_row(*pass, other.pass);
    };
    if (!pass || !std::ranges::all_of(members_, can_follow)) return false;
    members_.push_back({std::move(task), *std::move(pass)});
    return true;
  }
  bool prepend(std::unique_ptr<Task>& task) {
    std::optional<Pass> pass = as_row_pass(*task);
    const auto can_precede = [&](const Member& other) {
      return stays_in_its_row(other.pass, *pass);
    };
    if (!pass || !std::ranges::all_of(members_, can_precede)) return false;
    members_.insert(members_.begin(), {std::move(task), *std::move(pass)});
    return true;
  }

  // Whether the task is no larger than a row, like the weights of a layer norm, and can run first.
  bool can_let_past(const Task& task) const {
    const auto feeds_it = [&](const Member& member) { return task.depends_on(*member.task); };
    return task.is_plain<Map>() && element_count(task.pass().domain) <= rows_.length &&
           std::ranges::none_of(members_, feeds_it);
  }

  std::unique_ptr<Task> finish() {
    std::unique_ptr<Task> whole = std::move(members_[0].task);
    // Siblings gain by bands too, in which their partial results stay few.
    const bool has_siblings = folds_rows(whole->pass(), rows_) && whole->pass().outputs.size() > 1;
    if (size() == 1 && !has_siblings) return whole;
    Kernel& kernel = whole->kernel;
    kernel.kind = Kernel::Kind::kRows;
    kernel.passes.clear();
    int64_t longest = 1;
    for (auto& [task, pass] : members_) {
      longest = std::max(longest, split_at(pass, 1).length);
      kernel.passes.push_back(std::move(pass));
      if (task == nullptr) continue;
      for (const Origin& origin : task->origins) whole->add_origin(origin);
    }
    if (const auto band = backend_.traits().band) kernel.band = band(rows_.count, longest);
    // The parts of a concatenation are written by several passes, of which some may be elsewhere.
    std::map<int, int64_t> written;
    for (const Pass& pass : kernel.passes) {
      for (int i = 0; i < pass.writes.size(); ++i) {
        const auto& [dtype, layout] = pass.outputs[i];
        const int buffer = pass.writes[i];
        written[buffer] += element_count(layout.shape) * dtype.itemsize();
        const bool is_whole = written[buffer] == draft_.function[buffer].bytes();
        if (is_whole && draft_.is_private_to(*whole, buffer)) whole->locals.push_back(buffer);
      }
    }
    return whole;
  }

 private:
  struct Member {
    std::unique_ptr<Task> task;
    Pass pass;
  };

  // A gather would keep short rows from being unrolled, and a product needs bands of many rows.
  bool suits_members(const Pass& pass, int64_t length) const {
    bool gathers = is<Gather>(pass.primitive);
    bool multiplies = is<Matmul>(pass.primitive);
    length = std::max(length, rows_.length);
    for (const Member& member : members_) {
      gathers |= is<Gather>(member.pass.primitive);
      multiplies |= is<Matmul>(member.pass.primitive);
      length = std::max(length, split_at(member.pass, 1).length);
    }
    return (!gathers || length == 1 || length > kLongestShortRow) &&
           (!multiplies || length <= kWidestBandedProduct);
  }

  // The task's pass with its leading axes merged into one, if it works on these rows.
  std::optional<Pass> as_row_pass(const Task& task) const {
    if (size() == kMostPasses || task.kernel.backend != &backend_) return std::nullopt;
    const std::optional<Rows> rows = matching_rows(task, rows_);
    if (!rows) return std::nullopt;
    if (!suits_members(task.pass(), rows->length)) return std::nullopt;
    Pass pass = task.pass();
    pass.domain = with_one_leading_axis(pass.domain, *rows);
    for (int i = 0; i < pass.outputs.size(); ++i) {
      auto& [dtype, layout] = pass.outputs[i];
      const Shape shape = with_one_leading_axis(layout.shape, *rows);
      if (draft_.covers(pass.outputs[i], pass.writes[i])) {
        layout = Layout(shape);
        continue;
      }
      const int64_t size = draft_.function[pass.writes[i]].bytes() / dtype.itemsize();
      const std::optional<Layout> part = layout.reshaped(shape);
      const bool has_rows =
          part && size % rows->count == 0 && stays_in_rows(*part, size / rows->count);
      if (!has_rows || !can_mix(task, *rows)) return std::nullopt;
      layout = *part;
    }
    for (Instruction& step : pass.program) {
      if (step.kind == Instruction::Kind::kChoose) step.cut.axis -= rows->leading_axes - 1;
    }
    for (int i = whole_operands(pass); i < pass.arguments.size(); ++i) {
      std::optional<Layout> merged = pass.arguments[i].layout.reshaped(pass.domain);
      // A band is a matter of addresses, and an Iota has none.
      const bool counts_rows =
          merged && pass.reads[i] == kNoBuffer && rows->count > 1 && merged->strides[0] != 0;
      if (!merged || counts_rows) return std::nullopt;
      pass.arguments[i].layout = *std::move(merged);
    }
    if (Reduce* reduce = std::get_if<Reduce>(&pass.primitive)) {
      for (int64_t& axis : reduce->axes) axis -= rows->leading_axes - 1;
    }
    return pass;
  }

  const Draft& draft_;
  const Backend& backend_;
  Rows rows_;
  std::vector<Member> members_;
};

}  // namespace

void group_by_rows(Draft& draft) {
  Tasks& tasks = draft.tasks;
  Tasks done;
  done.reserve(tasks.size());
  for (size_t next = 0; next < tasks.size();) {
    const Backend& backend = *tasks[next]->kernel.backend;
    const std::optional<Rows> rows = rows_of(*tasks[next]);
    Group group(draft, backend, rows.value_or(Rows()));
    if (!rows || !group.append(tasks[next])) {
      done.push_back(std::move(tasks[next++]));
      continue;
    }
    while (!done.empty() && group.prepend(done.back())) done.pop_back();
    for (++next; next < tasks.size(); ++next) {
      if (group.append(tasks[next])) continue;
      if (!group.can_let_past(*tasks[next])) break;
      done.push_back(std::move(tasks[next]));
    }
    done.push_back(group.finish());
  }
  tasks = std::move(done);
}

}  // namespace weft::detail
