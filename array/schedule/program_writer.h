#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array/ir/function.h"
#include "weft/array/schedule/draft.h"
#include "weft/array/schedule/fusion.h"

namespace weft::detail {

// Writes the programs of a function's passes, with the values that are not stored fused in.
class ProgramWriter {
 public:
  using ValueId = Function::ValueId;

  ProgramWriter(const Function& function, const std::vector<Materialization>& materializations)
      : function_(function),
        materializations_(materializations),
        emitted_(materializations.size(), -1) {}

  // What follows is written into the one pass of `task`.
  void start(Task& task);

  // Each returns the number of an instruction. The second computes an Iota, a Map or a Concatenate
  // even though it is stored.
  int value_of(ValueId id);
  int compute(const Function::Equation& equation);

  // The concatenations that the pass has fused.
  const Function::ValueIds& concatenations() const { return concatenations_; }

 private:
  // One of the fused views and concatenations between a value and the pass's domain. A path is the
  // number of the link that is nearest to the value.
  struct Link {
    const Function::Equation* equation;
    int operand;
    int64_t start;  // Where that operand begins in a concatenation.
    int outer;
  };
  static constexpr int kNoPath = -1;

  struct Operand {
    ValueId id;
    int path;
    Cut cut = {};    // For a part of a concatenation: where the domain enters it.
    int value = -1;  // Its instruction, once it has one.
  };
  // An equation that waits for its operands.
  struct Frame {
    const Function::Equation* equation;
    int path;
    SmallVector<Operand, kMaxArity> operands = {};
    int next = 0;
  };

  std::optional<int> without_computing(ValueId id, int path);
  void enter(const Function::Equation& equation, int path);
  void find_parts(Frame& frame);
  int finish(const Frame& frame);
  int add_link(const Link& link);
  Layout in_domain(const Layout& input, int path) const;

  const Function& function_;
  const std::vector<Materialization>& materializations_;
  std::vector<int> emitted_;  // For each value that is fused at one place.
  Task* task_ = nullptr;
  std::vector<Link> links_;
  std::vector<Frame> frames_;
  Function::ValueIds concatenations_;
};

}  // namespace weft::detail
