#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "weft/array/schedule/pass.h"
#include "weft/gpu/kernels/dispatch.h"
#include "weft/gpu/kernels/walk.h"

namespace weft::detail::gpu {

using Buffers = std::span<const Buffer* const>;

// A pass's fused program, with the arguments that it loads, declared to a dispatch.
class Program {
 public:
  Program(Dispatch& dispatch, const Pass& pass, Buffers buffers);

  // Of the arguments that vary over the domain. The shader passes a place in each of them.
  const Layouts& layouts() const { return layouts_; }

  // The pass's results at one point.
  Values at(std::span<const Value> places) const;

  // Calls `use` with the results at each point of a step, in order, the last repeated to fill
  // its width. The program stands in the shader once, in a loop.
  void for_each(const QuadWalk::Step& step,
                const std::function<void(Value lane, const Values& results)>& use) const;

 private:
  struct Source {
    Value load(Value place) const;
    Quad load_quad(Value place, Value stride, Value count) const;
    std::optional<Elements> elements;  // None for an Iota,
    std::optional<Parameter> first;    // which starts here.
  };

  Values compute(std::span<const Value> varying) const;

  const Pass& pass_;
  Layouts layouts_;
  std::vector<Source> varying_;
  std::vector<Elements> scalars_;
  std::vector<std::function<Value(Value)>> checks_;
  std::vector<bool> is_scalar_;  // For each instruction.
};

// A program over its pass's domain in C order.
class Stream {
 public:
  Stream(Dispatch& dispatch, const Pass& pass, Buffers buffers)
      : program_(dispatch, pass, buffers), walk_(dispatch, pass.domain, program_.layouts()) {}

  Values operator[](Value index) const { return program_.at(walk_[index]); }

 private:
  Program program_;
  Walk walk_;
};

// A pass of `primitive` whose program only loads its one argument. Its output is contiguous.
Pass plain_pass(Primitive primitive, const Argument& input, DType dtype, const Shape& shape);

// Sets each of the `count` elements of `output`, in C order, to `element(index)`, and runs
// `dispatch`. A thread makes neighbours, so the stores can be wide.
void generate(Dispatch& dispatch, Buffer& output, DType dtype, int64_t count,
              const std::function<Value(Value index)>& element);

}  // namespace weft::detail::gpu
