#include "weft/array/schedule/printer.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

// Appends an item to a list that is separated by commas.
void add_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string count_of(int64_t count, std::string_view noun) {
  return message("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const char c : lines) {
    if (text.empty() || text.back() == '\n') text += "  | ";
    text += c;
  }
  return text;
}

const char* name_of(Reduction reduction) {
  static constexpr const char* kNames[] = {"sum",  "prod", "min",    "max",
                                           "fmin", "fmax", "argmin", "argmax"};
  return kNames[static_cast<int>(reduction)];
}

std::string action_of(const Pass& pass) {
  return std::visit(
      Overloaded{
          [&](const Reduce&) {
            std::string names;
            for (int i = 0; i < pass.outputs.size(); ++i)
              add_item(names, name_of(pass.reduction(i)));
            return names;
          },
          [](const Scan& scan) { return message("running {}", name_of(scan.reduction)); },
          [](const Sort& sort) {
            return message("{}{}", sort.positions ? "arg" : "",
                           sort.places.empty() ? "sort" : "partition");
          },
          [](const Gather&) -> std::string { return "gather"; },
          [](const Scatter&) -> std::string { return "scatter"; },
          [](const Compress&) -> std::string { return "compress"; },
          [](const SearchSorted&) -> std::string { return "search"; },
          [](const Matmul&) -> std::string { return "matmul"; },
          [](const Fft&) -> std::string { return "fft"; },
          [](const Eliminate&) -> std::string { return "elimination"; },
          [](const HostCall&) -> std::string { return "host call"; },
          [](const Loop& loop) {
            if (loop.is_while) return std::string("while loop");
            return message("loop of {}{}", count_of(loop.count, "step"),
                           loop.reverse ? ", backwards" : "");
          },
          [](const Cond& cond) -> std::string {
            return cond.is_checkpoint() ? "checkpoint" : "cond";
          },
          [](const Transfer&) -> std::string { return "transfer"; },
          [](const auto&) -> std::string { return "map"; },
      },
      pass.primitive);
}

std::string what_it_walks(const Pass& pass) {
  if (is_black_box(pass.primitive)) return action_of(pass);
  if (is<Matmul>(pass.primitive)) {
    return message("matmul of {} and {}", pass.arguments[0].layout.shape,
                   pass.arguments[1].layout.shape);
  }
  return message("{} over {}", action_of(pass), pass.domain);
}

// The ops in the order of their first use, each with its count: "2 multiply, add".
std::string ops_of(const Pass& pass) {
  std::vector<ScalarOp> ops;
  for (const Instruction& instruction : pass.program) {
    if (instruction.kind == Instruction::Kind::kMap) ops.push_back(instruction.map.op);
  }
  std::string list;
  while (!ops.empty()) {
    const ScalarOp op = ops.front();
    const size_t count = std::erase(ops, op);
    add_item(list, count == 1 ? info(op).name : message("{} {}", count, info(op).name));
  }
  return list;
}

std::string line_of(const Pass& pass, const Kernel& kernel) {
  std::string line = what_it_walks(pass);
  if (has_cuts(pass)) line += message(" in {} boxes", count_boxes(cuts_of(pass)));
  if (const std::string ops = ops_of(pass); !ops.empty()) line += ": " + ops;
  std::string outputs;
  for (int i = 0; i < pass.outputs.size(); ++i) {
    const bool is_local = pass.writes[i] >= kernel.given_buffers;
    const bool is_in_place = pass.reads.contains(pass.writes[i]);
    add_item(outputs, message("{} {}{}", pass.outputs[i].dtype, pass.outputs[i].layout.shape,
                              is_local      ? " local"
                              : is_in_place ? " in place"
                                            : ""));
  }
  return outputs.empty() ? line : line + " -> " + outputs;
}

// What a broadcast or a window repeats counts once.
int64_t distinct_bytes(const Argument& argument) {
  const Layout& layout = argument.layout;
  int64_t elements = 1;
  int64_t span = 1;
  for (int axis = 0; axis < layout.shape.size(); ++axis) {
    if (layout.strides[axis] != 0 || layout.shape[axis] == 0) elements *= layout.shape[axis];
    span += std::abs(layout.strides[axis]) * std::max<int64_t>(layout.shape[axis] - 1, 0);
  }
  return std::min(elements, span) * argument.dtype.itemsize();
}

int64_t peak_bytes(const Plan& plan) {
  int64_t live = 0;
  int64_t peak = 0;
  for (const Plan::Launch& launch : plan.launches) {
    for (const int buffer : launch.allocations) live += plan.buffers[buffer].bytes;
    peak = std::max(peak, live);
    for (const int buffer : launch.releases) live -= plan.buffers[buffer].bytes;
  }
  return peak;
}

int64_t result_bytes(const Plan& plan) {
  std::vector<bool> is_counted(plan.buffers.size());
  int64_t bytes = 0;
  for (const std::optional<Plan::Output>& output : plan.outputs) {
    if (!output || output->buffer < plan.inputs || is_counted[output->buffer]) continue;
    is_counted[output->buffer] = true;
    bytes += plan.buffers[output->buffer].bytes;
  }
  return bytes;
}

}  // namespace

std::string format_bytes(int64_t bytes) {
  if (bytes < 1000) return message("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1000;
  const char* prefix = "kMGTPE";
  for (; amount >= 999.95; ++prefix) amount /= 1000;
  return message("{:.1f} {}B", amount, *prefix);
}

std::string to_string(std::span<const Origin> origins) {
  std::string list;
  for (const auto& [function, cell] : origins) {
    add_item(list, cell != nullptr ? message("{}: {}", cell, function) : function);
  }
  return list;
}

std::string headline(const Kernel& kernel) {
  const Pass& first = kernel.passes.front();
  if (kernel.passes.size() == 1) return what_it_walks(first);
  if (kernel.kind == Kernel::Kind::kEpilogue) return what_it_walks(first) + " with an epilogue";
  const auto size = [](const Pass& pass) { return element_count(pass.domain); };
  return message("{} passes by rows over {}", kernel.passes.size(),
                 std::ranges::max_element(kernel.passes, {}, size)->domain);
}

Traffic traffic_of(const Kernel& kernel) {
  std::vector<int64_t> read(kernel.given_buffers);
  std::vector<bool> is_written(kernel.given_buffers);
  Traffic traffic;
  for (const Pass& pass : kernel.passes) {
    for (int i = 0; i < pass.reads.size(); ++i) {
      const int buffer = pass.reads[i];
      if (buffer == kNoBuffer || buffer >= kernel.given_buffers || is_written[buffer]) continue;
      read[buffer] = std::max(read[buffer], distinct_bytes(pass.arguments[i]));
    }
    for (int i = 0; i < pass.writes.size(); ++i) {
      const int buffer = pass.writes[i];
      if (buffer >= kernel.given_buffers || pass.reads.contains(buffer)) continue;
      is_written[buffer] = true;
      traffic.written += distinct_bytes(pass.outputs[i]);
    }
  }
  for (const int64_t bytes : read) traffic.read += bytes;
  return traffic;
}

std::string to_string(const Plan& plan, FunctionRef<std::string(const Primitive&)> inside) {
  std::string text;
  for (int number = 0; const Plan::Launch& launch : plan.launches) {
    const Kernel& kernel = plan.kernels[launch.kernel];
    const auto [read, written] = traffic_of(kernel);
    text += message("kernel {} on {}: reads {}, writes {}", ++number, kernel.backend->traits().name,
                    format_bytes(read), format_bytes(written));
    if (kernel.band > 0) text += message(", {} at a time", count_of(kernel.band, "row"));
    if (!launch.origins.empty()) text += "\n  from " + to_string(launch.origins);
    for (const Pass& pass : kernel.passes) text += "\n  " + line_of(pass, kernel);
    text += '\n' + indented(inside(kernel.passes.front().primitive));
  }
  return text + message("{}; peak memory {} besides the inputs, of which {} is results\n",
                        count_of(std::ssize(plan.launches), "kernel"),
                        format_bytes(peak_bytes(plan)), format_bytes(result_bytes(plan)));
}

}  // namespace weft::detail
