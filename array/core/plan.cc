#include "weft/array/core/plan.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "weft/array/core/apply.h"
#include "weft/array/core/planner.h"
#include "weft/array/core/row_fusion.h"
#include "weft/array/core/simplify.h"

namespace weft::detail {
namespace {

std::span<const Launch> launches_in(const std::variant<Launch, RowPasses>& work) {
  if (const Launch* launch = std::get_if<Launch>(&work)) return {launch, 1};
  return std::get<RowPasses>(work).passes;
}

}  // namespace

// Turns the planner's jobs, which refer to nodes, into stages, which refer to slots.
class PlanBuilder {
 public:
  explicit PlanBuilder(Plan& plan) : plan_(plan) {}

  void build(const StandInGraph& graph) {
    for (const NodeRef& input : graph.inputs) add_slot(*input, BufferRef());
    SmallVector<Node*, 8> roots;
    for (const NodeRef& output : graph.outputs) roots.push_back(output.get());
    std::vector<Job> jobs;
    {
      const std::lock_guard lock(graph_mutex());
      jobs = plan(roots);
    }
    for (Job& job : jobs) add_launches(job);
    for (const Node* root : roots) {
      plan_.outputs_.push_back({slot_of(root), {root->dtype, root->layout}, &root->backend});
    }
    write_in_place();
    make_stages();
    decide_lifetimes();
  }

 private:
  Slot add_slot(const Node& node, BufferRef constant) {
    plan_.constants_.push_back(std::move(constant));
    owners_.push_back(&node);
    return slots_[&node] = static_cast<Slot>(owners_.size()) - 1;
  }

  // A node that is neither an input nor the work of an earlier job is a constant.
  Slot slot_of(const Node* node) {
    if (node == nullptr) return kNoSlot;
    const auto known = slots_.find(node);
    return known != slots_.end() ? known->second : add_slot(*node, node->buffer());
  }

  void add_launches(Job& job) {
    if (job.viewed) {
      const Slot slot = slot_of(job.viewed.get());
      slots_[job.node.get()] = slot;
      return;
    }
    const Slot output =
        add_slot(*job.node, job.steps.empty() ? job.node->backend.allocate(0) : BufferRef());
    for (Step& step : job.steps) {
      Launch launch = {std::move(step.kernel), {}, output, job.steps.size() == 1};
      for (const NodeRef& source : step.sources) launch.arguments.push_back(slot_of(source.get()));
      launches_.push_back(std::move(launch));
    }
  }

  bool covers(const Argument& argument, Slot slot) const {
    const auto& [dtype, layout] = argument;
    return layout.offset == 0 && layout.contiguous() &&
           element_count(layout.shape) * dtype.itemsize() == owners_[slot]->bytes();
  }

  // Whether the launch copies all of one slot to all of another, for later launches to write over.
  bool copies_base(const Launch& launch) const {
    const Kernel& kernel = launch.kernel;
    return !launch.fills_output && std::holds_alternative<Map>(kernel.primitive) &&
           kernel.program.size() == 1 && kernel.program[0].kind == Instruction::Kind::kLoad &&
           covers(kernel.arguments[0], launch.arguments[0]) && covers(kernel.output, launch.output);
  }

  // A write takes over the buffer of its base if that is the plan's own and has no further use, so
  // a loop of small writes takes linear time.
  void write_in_place() {
    std::vector<size_t> last_read(owners_.size());
    for (size_t i = 0; i < launches_.size(); ++i) {
      for (const Slot slot : launches_[i].arguments) {
        if (slot != kNoSlot) last_read[slot] = i;
      }
    }
    for (const Plan::Output& output : plan_.outputs_) last_read[output.slot] = launches_.size();

    std::vector<Slot> home(owners_.size());
    std::iota(home.begin(), home.end(), 0);
    std::vector<bool> written(owners_.size());
    std::vector<Launch> kept;
    for (size_t i = 0; i < launches_.size(); ++i) {
      Launch& launch = launches_[i];
      const bool takes_over = !written[launch.output] && copies_base(launch) &&
                              written[launch.arguments[0]] && last_read[launch.arguments[0]] == i;
      written[launch.output] = true;
      if (takes_over) {
        home[launch.output] = home[launch.arguments[0]];
        continue;
      }
      launch.output = home[launch.output];
      for (Slot& slot : launch.arguments) {
        if (slot != kNoSlot) slot = home[slot];
      }
      kept.push_back(std::move(launch));
    }
    launches_ = std::move(kept);
    for (Plan::Output& output : plan_.outputs_) output.slot = home[output.slot];
  }

  // A stage runs on one device, so rows are shared only among neighbours on the same.
  void make_stages() {
    const auto backend_of = [&](const Launch& launch) { return &owners_[launch.output]->backend; };
    for (auto begin = launches_.begin(); begin != launches_.end();) {
      Backend* backend = backend_of(*begin);
      const auto end = std::find_if(begin, launches_.end(),
                                    [&](const Launch& l) { return backend_of(l) != backend; });
      add_stages(backend, {begin, end});
      begin = end;
    }
  }

  void add_stages(Backend* backend, std::span<Launch> launches) {
    std::vector<RowGroup> groups = find_row_groups(launches);
    auto group = groups.begin();
    for (size_t next = 0; next < launches.size();) {
      if (group != groups.end() && group->begin == next) {
        plan_.stages_.push_back({backend, {}, std::move(group->passes), {}});
        next = group++->end;
      } else {
        plan_.stages_.push_back({backend, {}, std::move(launches[next++]), {}});
      }
    }
  }

  void decide_lifetimes() {
    const size_t never = plan_.stages_.size();
    std::vector<size_t> first_write(owners_.size(), never);
    std::vector<size_t> last_use(owners_.size(), never);
    for (size_t stage = 0; stage < never; ++stage) {
      for (const Launch& launch : launches_in(plan_.stages_[stage].work)) {
        first_write[launch.output] = std::min(first_write[launch.output], stage);
        last_use[launch.output] = stage;
        for (const Slot slot : launch.arguments) {
          if (slot != kNoSlot) last_use[slot] = stage;
        }
      }
    }
    for (const Plan::Output& output : plan_.outputs_) last_use[output.slot] = never;
    for (Slot slot = 0; slot < std::ssize(owners_); ++slot) {
      if (first_write[slot] == never) continue;
      Plan::Stage& writer = plan_.stages_[first_write[slot]];
      if (last_use[slot] == first_write[slot] && std::holds_alternative<RowPasses>(writer.work))
        continue;
      writer.allocations.push_back({slot, owners_[slot]->bytes()});
      if (last_use[slot] != never) plan_.stages_[last_use[slot]].releases.push_back(slot);
    }
  }

  Plan& plan_;
  std::unordered_map<const Node*, Slot> slots_;
  std::vector<const Node*> owners_;  // Of each slot.
  std::vector<Launch> launches_;
};

Plan::Plan(const Tape& tape, Operands inputs, Operands outputs) {
  PlanBuilder(*this).build(simplify(tape, inputs, outputs));
}

std::vector<NodeRef> Plan::run(Operands inputs) const {
  std::vector<BufferRef> buffers = constants_;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Node& input = *inputs[i];
    const int64_t offset = input.layout.offset * input.dtype.itemsize();
    buffers[i] =
        offset == 0 ? input.buffer() : input.backend.part_of(input.buffer(), offset, input.bytes());
  }
  for (const Stage& stage : stages_) {
    for (const auto& [slot, bytes] : stage.allocations)
      buffers[slot] = stage.backend->allocate(bytes);
    if (const Launch* launch = std::get_if<Launch>(&stage.work)) {
      SmallVector<const Buffer*, 8> arguments;
      for (const Slot slot : launch->arguments)
        arguments.push_back(slot == kNoSlot ? nullptr : buffers[slot].get());
      stage.backend->run(launch->kernel, arguments, *buffers[launch->output]);
    } else {
      stage.backend->run_rows(std::get<RowPasses>(stage.work), buffers);
    }
    for (const Slot slot : stage.releases) buffers[slot] = BufferRef();
  }
  std::vector<NodeRef> results;
  results.reserve(outputs_.size());
  for (const auto& [slot, view, backend] : outputs_) {
    results.push_back(make_constant(view.dtype, view.layout, buffers[slot], *backend));
    if (results.back()->is_volatile()) results.back() = detach(results.back().get());
  }
  return results;
}

}  // namespace weft::detail
