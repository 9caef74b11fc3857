#include "weft/array/core/row_fusion.h"

#include <algorithm>
#include <optional>

namespace weft::detail {
namespace {

// Enough for a layer norm and its gradient; it keeps the search linear.
constexpr size_t kMostPasses = 16;

// The leading axes that a reduction keeps, and the elements that it folds for each.
struct Rows {
  Shape shape;
  int64_t length;
};

std::optional<Rows> rows_of(const Kernel& kernel) {
  const Reduce* reduce = std::get_if<Reduce>(&kernel.primitive);
  if (reduce == nullptr || reduce->axes.empty()) return std::nullopt;
  const int kept = kernel.domain.size() - reduce->axes.size();
  if (reduce->axes[0] != kept) return std::nullopt;
  return Rows{sub_shape(kernel.domain, 0, kept),
              element_count(sub_shape(kernel.domain, kept, kernel.domain.size()))};
}

Shape with_one_leading_axis(const Shape& shape, const Rows& rows) {
  Shape merged = sub_shape(shape, rows.shape.size(), shape.size());
  merged.insert_at(0, element_count(rows.shape));
  return merged;
}

bool works_on(const Launch& launch, const Rows& rows) {
  const Kernel& kernel = launch.kernel;
  if (const std::optional<Rows> own = rows_of(kernel)) {
    return own->shape == rows.shape && own->length == rows.length;
  }
  const int leading = rows.shape.size();
  if (!std::holds_alternative<Map>(kernel.primitive) || !launch.fills_output ||
      kernel.domain.size() < leading || sub_shape(kernel.domain, 0, leading) != rows.shape) {
    return false;
  }
  const int64_t length = element_count(sub_shape(kernel.domain, leading, kernel.domain.size()));
  return length == 1 || length == rows.length;
}

// The launch with its leading axes merged into one, if it works on these rows.
std::optional<Launch> as_pass(const Launch& launch, const Rows& rows) {
  if (!works_on(launch, rows)) return std::nullopt;
  Launch pass = launch;
  Kernel& kernel = pass.kernel;
  kernel.domain = with_one_leading_axis(kernel.domain, rows);
  kernel.output.layout = Layout(with_one_leading_axis(kernel.output.layout.shape, rows));
  for (Argument& argument : kernel.arguments) {
    const std::optional<Layout> merged = argument.layout.reshaped(kernel.domain);
    if (!merged) return std::nullopt;
    argument.layout = *merged;
  }
  if (Reduce* reduce = std::get_if<Reduce>(&kernel.primitive)) {
    for (int64_t& axis : reduce->axes) axis -= rows.shape.size() - 1;
  }
  return pass;
}

// Whether each row of `consumer` reads no row of the output of `producer` but its own.
bool stays_in_its_row(const Launch& consumer, const Launch& producer) {
  const Layout& written = producer.kernel.output.layout;
  for (int i = 0; i < consumer.arguments.size(); ++i) {
    if (consumer.arguments[i] != producer.output || written.shape[0] == 1) continue;
    const Layout& read = consumer.kernel.arguments[i].layout;
    int64_t last = read.offset;
    for (int axis = 1; axis < read.shape.size(); ++axis) {
      last += std::max<int64_t>((read.shape[axis] - 1) * read.strides[axis], 0);
    }
    if (read.strides[0] != written.strides[0] || last >= written.strides[0]) return false;
  }
  return true;
}

// Grows a group from the reduction at `seed`, no further back than `earliest`.
RowGroup grow_group(std::span<const Launch> launches, size_t seed, size_t earliest,
                    const Rows& rows) {
  RowGroup group = {seed, seed, {element_count(rows.shape), {}}};
  std::vector<Launch>& passes = group.passes.passes;
  for (; group.end < launches.size() && passes.size() < kMostPasses; ++group.end) {
    std::optional<Launch> pass = as_pass(launches[group.end], rows);
    const auto can_follow = [&](const Launch& earlier) { return stays_in_its_row(*pass, earlier); };
    if (!pass || !std::ranges::all_of(passes, can_follow)) break;
    passes.push_back(*std::move(pass));
  }
  for (; group.begin > earliest && !passes.empty() && passes.size() < kMostPasses; --group.begin) {
    std::optional<Launch> pass = as_pass(launches[group.begin - 1], rows);
    const auto can_precede = [&](const Launch& later) { return stays_in_its_row(later, *pass); };
    if (!pass || !std::ranges::all_of(passes, can_precede)) break;
    passes.insert(passes.begin(), *std::move(pass));
  }
  return group;
}

}  // namespace

std::vector<RowGroup> find_row_groups(std::span<const Launch> launches) {
  std::vector<RowGroup> groups;
  for (size_t seed = 0, earliest = 0; seed < launches.size(); seed = std::max(seed + 1, earliest)) {
    const std::optional<Rows> rows = rows_of(launches[seed].kernel);
    if (!rows) continue;
    RowGroup group = grow_group(launches, seed, earliest, *rows);
    if (group.passes.passes.size() < 2) continue;
    earliest = group.end;
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace weft::detail
