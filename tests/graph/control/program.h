#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weft/tests/graph/control/operations.h"

// Random programs of nested loops, branches and functions, over a fixed set of variables.
//
// A construct carries some of the variables through its body, and captures the rest. What the body
// assigns to the others is lost when it ends. A loop sets `i` to its index.
namespace weft::testing {

using Names = std::vector<std::string>;

// Each name starts with its kind, except for `i`, which is of kind n.
const Names& variable_names();
char kind_of(const std::string& name);

struct Assignment {
  std::string target;
  const Operation* operation = nullptr;
  Names operands;
};

enum class Form : uint8_t {
  kAssignment,
  kScan,
  kForiLoop,
  kWhileLoop,
  kCond,
  kCheckpoint,
  kJit,
  kCustomJvp,
  kCustomVjp,
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Form form = Form::kAssignment;
  // A while_loop or a cond tests the first operand of this, and runs it before its body.
  Assignment assignment;
  Names carried;
  Block body;
  Block otherwise;  // Of a cond.

  int64_t lower = 0;             // Of a fori_loop.
  std::optional<int64_t> steps;  // Of a scan or a fori_loop; the `max_steps` of a while_loop.
  bool reverse = false;
  std::string sliced;  // A scan puts each row of this matrix in `v0`. If empty, it has no `xs`.
  std::string
      stacked;  // A scan stacks each step's `v1` in this matrix. If empty, it has no output.
  // A while_loop counts `i` down from this integer. A custom function captures this float.
  std::string captured;
};

struct Program {
  uint32_t seed = 0;
  int64_t rows = 0;
  int64_t width = 0;
  Block block;
};

struct Features {
  bool while_loops = true;
  bool draws = true;
};

// The same on every platform.
Program random_program(uint32_t seed, Features features);

std::string to_string(const Program& program);

// A program that `fails` too, from which no statement, construct or carry can be taken away.
Program shrink(Program program, const std::function<bool(const Program&)>& fails);

}  // namespace weft::testing
