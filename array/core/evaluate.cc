#include "weft/array/core/evaluate.h"

#include <algorithm>

#include "weft/array/base/error.h"
#include "weft/array/base/settings.h"
#include "weft/array/core/planner.h"
#include "weft/array/core/trace.h"

namespace weft::detail {
namespace {

// Sets the calling thread's choice of threads while it lives.
class ThreadChoice {
 public:
  explicit ThreadChoice(int threads) {
    Settings changes;
    changes.threads = threads;
    previous_ = change_thread_settings(changes);
  }
  ThreadChoice(const ThreadChoice&) = delete;
  ~ThreadChoice() { restore_thread_settings(previous_); }

 private:
  Settings previous_;
};

BufferRef produce(const Job& job) {
  if (job.viewed) return job.viewed->buffer();
  const ThreadChoice choice(job.threads);
  BufferRef buffer = job.node->backend.allocate(job.node->bytes());
  run_steps(job.steps, job.node->backend, *buffer);
  return buffer;
}

// Two threads may compute one node at the same time. They get the same bits, and the first wins.
void publish(Node& node, const BufferRef& buffer) {
  std::shared_ptr<Recipe> spent;  // Outlives the lock.
  const std::lock_guard lock(graph_mutex());
  if (node.computed()) return;
  node.publish(buffer);
  if (!node.tracked()) spent = std::move(node.recipe);
}

}  // namespace

void run_steps(const Steps& steps, Backend& backend, Buffer& output) {
  for (const Step& step : steps) {
    SmallVector<const Buffer*, 8> buffers;
    for (const NodeRef& source : step.sources) {
      buffers.push_back(source ? source->buffer().get() : nullptr);
    }
    backend.run(step.kernel, buffers, output);
  }
}

void evaluate(Operands nodes) {
  if (std::ranges::all_of(nodes, &Node::computed)) return;
  for (const Node* node : nodes) {
    if (!node->abstract) continue;
    check_not_escaped(*node);
    throw TraceError(
        "an array has no value inside jit or vmap, so it cannot be read, printed or decide a "
        "shape; use where in place of `if` and masks, or return it and read it outside");
  }
  std::vector<Job> jobs;
  {
    const std::lock_guard lock(graph_mutex());
    jobs = plan(nodes);
  }
  for (Job& job : jobs) {
    if (!job.node->computed()) publish(*job.node, produce(job));
    job = {};  // Frees each intermediate after its last use.
  }
}

}  // namespace weft::detail
