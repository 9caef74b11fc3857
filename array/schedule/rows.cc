#include "weft/array/schedule/rows.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail {
namespace {

// Enough for a layer norm and its gradient; it keeps the search linear.
constexpr size_t kMostPasses = 16;

// How a domain divides into rows.
struct Rows {
  int leading_axes;
  int64_t count;
  int64_t length;
};

Rows split_at(const Shape& domain, int leading_axes) {
  const int64_t count = element_count(sub_shape(domain, 0, leading_axes));
  return {leading_axes, count, element_count(domain) / count};
}

// The rows that a reduction of trailing axes folds.
std::optional<Rows> rows_of(const Task& task) {
  if (!task.is_plain<Reduce>()) return std::nullopt;
  const Dims& axes = std::get<Reduce>(task.pass().primitive).axes;
  const int kept = task.pass().domain.size() - axes.size();
  if (axes.empty() || axes[0] != kept) return std::nullopt;
  return split_at(task.pass().domain, kept);
}

// How the task divides into the same rows, if it does. A map may also have one element for each.
std::optional<Rows> matching_rows(const Task& task, const Rows& wanted) {
  if (const std::optional<Rows> own = rows_of(task)) {
    return own->count == wanted.count && own->length == wanted.length ? own : std::nullopt;
  }
  if (!task.is_plain<Map>() || has_cuts(task.pass())) return std::nullopt;
  for (int leading = 0; leading <= task.pass().domain.size(); ++leading) {
    const Rows own = split_at(task.pass().domain, leading);
    if (own.count == wanted.count && (own.length == wanted.length || own.length == 1)) return own;
  }
  return std::nullopt;
}

Shape with_one_leading_axis(const Shape& shape, const Rows& rows) {
  Shape merged = sub_shape(shape, rows.leading_axes, shape.size());
  merged.insert_at(0, rows.count);
  return merged;
}

// Whether each row of `reader` reads no row of an output of `writer` but its own.
bool stays_in_its_row(const Pass& reader, const Pass& writer) {
  for (int i = 0; i < reader.reads.size(); ++i) {
    const int64_t output =
        std::ranges::find(writer.writes, reader.reads[i]) - writer.writes.begin();
    if (output == writer.writes.size() || writer.domain[0] == 1) continue;
    const int64_t pitch = writer.outputs[output].layout.strides[0];
    const Layout& read = reader.arguments[i].layout;
    int64_t last = read.offset;
    for (int axis = 1; axis < read.shape.size(); ++axis) {
      last += std::max<int64_t>((read.shape[axis] - 1) * read.strides[axis], 0);
    }
    if (read.strides[0] != pitch || last >= pitch) return false;
  }
  return true;
}

// A run of tasks around one reduction, as it grows.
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
    if (size() == 1 && whole->pass().outputs.size() == 1) return whole;
    Kernel& kernel = whole->kernel;
    kernel.kind = Kernel::Kind::kRows;
    if (const auto band = backend_.traits().band) kernel.band = band(rows_.count, rows_.length);
    kernel.passes.clear();
    for (auto& [task, pass] : members_) {
      kernel.passes.push_back(std::move(pass));
      if (task == nullptr) continue;
      for (const Origin& origin : task->origins) whole->add_origin(origin);
    }
    for (const Pass& pass : kernel.passes) {
      for (const int buffer : pass.writes) {
        if (draft_.is_private_to(*whole, buffer)) whole->locals.push_back(buffer);
      }
    }
    return whole;
  }

 private:
  struct Member {
    std::unique_ptr<Task> task;
    Pass pass;
  };

  // The task's pass with its leading axes merged into one, if it works on these rows.
  std::optional<Pass> as_row_pass(const Task& task) const {
    if (size() == kMostPasses || task.kernel.backend != &backend_) return std::nullopt;
    const std::optional<Rows> rows = matching_rows(task, rows_);
    if (!rows) return std::nullopt;
    Pass pass = task.pass();
    pass.domain = with_one_leading_axis(pass.domain, *rows);
    for (int i = 0; i < pass.outputs.size(); ++i) {
      if (!draft_.covers(pass.outputs[i], pass.writes[i])) return std::nullopt;
      pass.outputs[i].layout = Layout(with_one_leading_axis(pass.outputs[i].layout.shape, *rows));
    }
    for (int i = 0; i < pass.arguments.size(); ++i) {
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
