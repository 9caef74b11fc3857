#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "weft/array/base/fork.h"
#include "weft/array/base/function_ref.h"
#include "weft/array/ir/function.h"
#include "weft/array/ir/trace.h"
#include "weft/array/runtime/compiled_plan.h"

namespace weft::detail {

// A traced function, and the computed arrays that it captured.
struct Closure {
  Function function;
  std::vector<NodeRef> captures;  // Its last inputs.
};

// Makes a closure of what `needed_for` has left of the record of a staging trace. `inputs` are
// contiguous: placeholders, or values that the caller will supply rather than have computed again.
Closure close_over(const Tape& tape, Operands inputs, Operands outputs);

// Which of the arrays that a traced function captured it takes as further arguments instead.
enum class Lifting : uint8_t {
  kTracked,  // Those that a transform follows.
  kArrays,   // Also all others but numbers, so that the closure holds no memory.
};

// The same, but appends those to `lifted`. They come between `inputs` and the closure's captures.
Closure close_over(const Tape& tape, Operands inputs, Operands outputs, Lifting lifting,
                   std::vector<NodeRef>& lifted);

// For two closures of one function that hold only numbers: those of `closure` that `other` does not
// share become its last arguments, and are appended to `lifted`. Returns whether there were any.
bool lift_differences(Closure& closure, const Closure& other, std::vector<NodeRef>& lifted);

// A closure that has been planned.
class CompiledClosure {
 public:
  explicit CompiledClosure(Closure closure);

  const Plan& plan() const { return compiled_.plan(); }

  // `arguments` are contiguous, with the dtypes, shapes and devices of the traced inputs. The
  // results are new, computed nodes. `ending` says how many references to each argument the caller
  // will then drop unread. If that is all of them, a result may take its buffer.
  Results operator()(Operands arguments, std::span<const int> ending = {}) const;

 private:
  CompiledPlan compiled_;
  std::vector<NodeRef> captures_;
};

// What a Call, a Loop or a Cond runs. It is planned when it first runs, and keeps what transforms
// have made of it.
class Callee {
 public:
  using Ref = std::shared_ptr<const Callee>;

  explicit Callee(Closure closure);
  Callee(const Callee&) = delete;
  Callee& operator=(const Callee&) = delete;
  ~Callee();

  const Closure& closure() const { return closure_; }
  const Function& function() const { return closure_.function; }
  int arguments() const {
    return function().inputs.size() - static_cast<int>(closure_.captures.size());
  }
  bool has_effect() const { return has_effect_; }

  const CompiledClosure& compiled() const;

  // The result of `make`, which is called only if `key` is new.
  std::shared_ptr<const void> derived(
      const std::string& key, const std::function<std::shared_ptr<const void>()>& make) const;

 private:
  const Closure closure_;
  const bool has_effect_;
  mutable ForkSafeMutex mutex_;
  mutable std::unique_ptr<const CompiledClosure> compiled_;
  mutable std::map<std::string, std::shared_ptr<const void>> derived_;
};

// Whether `test` holds for an equation of `function`, or of a function that one holds, to any
// depth.
bool any_equation(const Function& function, FunctionRef<bool(const Function::Equation&)> test);

}  // namespace weft::detail
