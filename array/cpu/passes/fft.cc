#include "weft/array/cpu/fft/fft.h"

#include <algorithm>
#include <bit>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

static_assert(kLargestRadix == Fft::kLargestFactor);

// Where the lines of an array of parts start.
Layout starts_of(const Layout& parts, int axis) {
  Layout starts = parts;
  starts.shape[axis] = starts.shape.back() = 1;
  return starts.collapsed();
}

template <class T>
class Transformation {
 public:
  Transformation(const Fft& fft, const Pass& pass)
      : fft_(fft),
        plan_(pass.domain[fft.axis]),
        from_(starts_of(pass.arguments[0].layout, fft.axis)),
        to_(starts_of(pass.output().layout, fft.axis)),
        from_step_(pass.arguments[0].layout.strides[fft.axis]),
        to_step_(pass.output().layout.strides[fft.axis]),
        lines_(element_count(to_.shape)),
        run_(to_.shape.back() >= kMostLines ? to_.shape.back() : lines_) {}

  void operator()(const Addresses& at) const {
    const int64_t groups_in_run = ceil_divide(run_, kMostLines);
    const int64_t work = 2 * lines_ * plan_.length * std::bit_width<uint64_t>(plan_.length);
    const auto run_groups = [&](int64_t begin, int64_t end, int) {
      const Scratch scratch(1, plan_.scratch());
      for (int64_t group = begin; group < end; ++group) {
        const int64_t in_run = group % groups_in_run * kMostLines;
        const int64_t first = group / groups_in_run * run_ + in_run;
        Transforms<T> lines = {static_cast<int>(std::min<int64_t>(run_ - in_run, kMostLines)),
                               {{}, from_step_},
                               {{}, to_step_},
                               fft_.inverse,
                               static_cast<T>(fft_.scale)};
        for (int i = 0; i < lines.count; ++i) {
          lines.from.starts[i] =
              reinterpret_cast<const T*>(at.arguments[0]) + from_.locate(first + i);
          lines.to.starts[i] = reinterpret_cast<T*>(at.output()) + to_.locate(first + i);
        }
        transform(plan_, lines, scratch.block<T>(0));
      }
    };
    parallel_for(threads_for(work), lines_ / run_ * groups_in_run, run_groups);
  }

 private:
  Fft fft_;
  FftPlan<T> plan_;
  Layout from_;
  Layout to_;
  int64_t from_step_;
  int64_t to_step_;
  int64_t lines_;
  int64_t run_;  // No group spans two runs of so many lines, so that its lines are evenly spaced.
};

}  // namespace

CompiledPass compile(const Fft& fft, const Pass& pass) {
  if (pass.output().dtype == float32) return Transformation<float>(fft, pass);
  return Transformation<double>(fft, pass);
}

}  // namespace weft::detail::cpu
