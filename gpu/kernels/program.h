#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "weft/array/schedule/pass.h"
#include "weft/gpu/kernels/dispatch.h"
#include "weft/gpu/kernels/walk.h"

namespace weft::detail::gpu {

// Gives the element at a place in a buffer that a shader holds in registers or shared memory.
// `lane` is its position in a quad.
using Loader = std::function<Value(Value place, int lane)>;

// For an argument of a pass, by its number: its Loader, or null if it is in memory. It declares to
// the dispatch whatever tells its loaders apart.
using Held = std::function<Loader(int argument)>;

// A pass's fused program, with the arguments that it loads, declared to a dispatch.
class Program {
 public:
  Program(Dispatch& dispatch, const Pass& pass, const Held& held = nullptr);

  // Of all that varies over the domain. The shader passes a place in each of them.
  const Layouts& layouts() const { return layouts_; }

  // The pass's results at one point.
  Values at(std::span<const Value> places) const;

  // Calls `use` with the results at each point of a step, in order, the last repeated to fill
  // its width. The program stands in the shader once, in a loop.
  void for_each(const QuadWalk::Step& step,
                const std::function<void(Value lane, const Values& results)>& use) const;

  // The same, as a quad for each result.
  std::vector<Quad> quads(const QuadWalk::Step& step) const;

 private:
  // What an instruction needs besides earlier values.
  struct Source {
    std::optional<Elements> elements = std::nullopt;
    Loader loader = nullptr;
    std::optional<Parameter> number = std::nullopt;  // Where an Iota, a loader or a cut starts.
    Dispatch::Check check = nullptr;
    int layout = -1;
    bool is_conditional = false;  // Some point does not need it.
  };

  Source declare_argument(Dispatch& dispatch, const Instruction& instruction, const Held& held);
  Source declare_cut(Dispatch& dispatch, const Cut& cut);
  void find_conditionals();

  // Whether a quad of it is loaded ahead of the loop over a step.
  static bool is_preloaded(const Source& source);
  Value load(const Source& source, Value place, int lane, Value is_needed) const;
  std::vector<Value> needs_at(std::span<const Value> places) const;
  Values compute(std::span<const Value> places, std::span<const Value> preloaded) const;

  const Pass& pass_;
  Layouts layouts_;
  std::vector<Source> sources_;      // For each instruction.
  SmallVector<int, 4> coordinates_;  // For each axis: the layout that counts along it, or -1.
};

// The outputs of a pass, declared to a dispatch. A walk takes their layouts after a program's.
class Outputs {
 public:
  Outputs(Dispatch& dispatch, const Pass& pass);

  Layouts after(Layouts layouts) const;

  void store(std::span<const Value> places, const Values& results) const;
  void store(const QuadWalk::Step& step, std::span<const Quad> results) const;

 private:
  const Pass& pass_;
  std::vector<Elements> elements_;
};

// A program over its pass's domain in C order.
class Stream {
 public:
  Stream(Dispatch& dispatch, const Pass& pass)
      : program_(dispatch, pass), walk_(dispatch, pass.domain, program_.layouts()) {}

  Values operator[](Value index) const { return program_.at(walk_[index]); }

 private:
  Program program_;
  Walk walk_;
};

// The arithmetic at one point of a pass, in multiply-adds.
double work_of(const Pass& pass);

// A buffer, and how a pass sees it.
struct BufferView {
  int buffer;
  Argument argument;
};

// A pass of `primitive` whose program only loads its one argument.
Pass plain_pass(Primitive primitive, const BufferView& input, const BufferView& output);

// Sets each of the `count` elements of `output`, in C order, to `element(index)`, and runs
// `dispatch`. A thread makes neighbours, so the stores can be wide.
void generate(Dispatch& dispatch, int output, DType dtype, int64_t count,
              const std::function<Value(Value index)>& element);

}  // namespace weft::detail::gpu
