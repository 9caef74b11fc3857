#include "weft/tests/graph/control/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <random>
#include <string_view>
#include <utility>

namespace weft::testing {
namespace {

constexpr int kDeepest = 3;
constexpr int64_t kMostSteps = 4;  // No program has fewer rows.

// Work on more than 8,192 elements is deferred and fused, and on fewer it is done at once.
constexpr std::pair<int64_t, int64_t> kSmallSizes[] = {{4, 1}, {4, 4}, {5, 3}, {7, 33}};
constexpr std::pair<int64_t, int64_t> kLargeSizes[] = {{4, 2048}, {5, 1639}, {4, 8200}, {96, 90}};

constexpr Form kConstructs[] = {Form::kScan,     Form::kScan,      Form::kScan,
                                Form::kForiLoop, Form::kWhileLoop, Form::kWhileLoop,
                                Form::kCond,     Form::kCond,      Form::kCheckpoint,
                                Form::kJit,      Form::kCustomJvp, Form::kCustomVjp};

bool is_custom(Form form) { return form == Form::kCustomJvp || form == Form::kCustomVjp; }

class Generator {
 public:
  explicit Generator(uint32_t seed) : engine_(seed) {}

  Program program(uint32_t seed, Features features) {
    const auto [rows, width] = one_in(4) ? one_of(kLargeSizes) : one_of(kSmallSizes);
    Block statements = block(0, features);
    statements.push_back(construct(0, features));
    return {seed, rows, width, std::move(statements)};
  }

 private:
  // The standard fixes the engine's numbers, but not those of its distributions.
  int64_t below(size_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool one_in(size_t odds) { return below(odds) == 0; }

  template <class Range>
  auto one_of(const Range& range) -> decltype(range[0]) {
    return range[below(std::size(range))];
  }

  std::string variable(char kind) {
    for (;;) {
      const std::string& name = one_of(variable_names());
      if (kind_of(name) == kind) return name;
    }
  }

  std::string target(char kind) {
    for (;;) {
      if (std::string name = variable(kind); name != "i") return name;
    }
  }

  Assignment assignment(const Operation& operation) {
    Assignment made{target(operation.result), &operation, {}};
    for (const char kind : operation.operands) made.operands.push_back(variable(kind));
    return made;
  }

  Block block(int depth, Features features) {
    Block statements(1 + below(4));
    for (Statement& statement : statements) {
      if (depth < kDeepest && one_in(3 + depth)) {
        statement = construct(depth, features);
      } else {
        const bool is_draw = features.draws && one_in(6);
        statement.assignment = assignment(one_of(is_draw ? draws() : pure_operations()));
      }
    }
    return statements;
  }

  int64_t steps() { return one_in(4) ? below(2) : 2 + below(kMostSteps - 1); }

  Statement construct(int depth, Features features) {
    Statement made;
    do {
      made.form = one_of(kConstructs);
    } while (made.form == Form::kWhileLoop && !features.while_loops);

    // A custom rule runs the body again, and a custom_vjp does so in reverse mode.
    if (is_custom(made.form)) features.draws = false;
    if (made.form == Form::kCustomVjp) features.while_loops = false;
    made.body = block(depth + 1, features);

    switch (made.form) {
      case Form::kScan:
        made.steps = steps();
        made.reverse = one_in(3);
        if (!one_in(4)) made.sliced = variable('m');
        if (!one_in(4)) made.stacked = variable('m');
        break;
      case Form::kForiLoop:
        made.steps = steps();
        made.lower = below(kMostSteps - *made.steps + 1);
        break;
      case Form::kWhileLoop:
        made.assignment = assignment(guarded_operation(one_in(3) ? 's' : 'n'));
        made.captured = variable('n');
        if (one_in(3)) made.steps = steps();
        break;
      case Form::kCond:
        made.assignment = assignment(guarded_operation(one_in(3) ? 'n' : 's'));
        if (!one_in(4)) made.otherwise = block(depth + 1, features);
        break;
      case Form::kCustomJvp:
      case Form::kCustomVjp:
        made.captured = variable('s');
        break;
      default:
        break;
    }
    made.carried = carried_by(made);
    return made;
  }

  static bool assigns(const Statement& statement, const std::string& name) {
    const auto inside = [&](const Statement& inner) { return assigns(inner, name); };
    return statement.assignment.target == name || statement.stacked == name ||
           std::ranges::any_of(statement.body, inside) ||
           std::ranges::any_of(statement.otherwise, inside);
  }

  // Most of what it assigns, and a few that only pass through.
  Names carried_by(const Statement& statement) {
    Names names;
    for (const std::string& name : variable_names()) {
      if (name == "i" || (is_custom(statement.form) && kind_of(name) == 'n')) continue;
      if (assigns(statement, name) != one_in(8)) names.push_back(name);
    }
    return names;
  }

  std::mt19937 engine_;
};

// The operation's text, with the names of variables for `a`, `b` and `c`.
std::string to_string(const Assignment& assignment) {
  const std::string padded = fmt::format(" {} ", assignment.operation->text);
  const auto in_word = [&](size_t i) { return std::isalnum(padded[i]) != 0 || padded[i] == '_'; };
  std::string text = assignment.target + " = ";
  for (size_t i = 1; i + 1 < padded.size(); ++i) {
    const size_t operand = std::string_view("abc").find(padded[i]);
    const bool is_operand = operand != std::string_view::npos && !in_word(i - 1) && !in_word(i + 1);
    text += is_operand ? assignment.operands[operand] : padded.substr(i, 1);
  }
  return text;
}

std::string heading(const Statement& s) {
  switch (s.form) {
    case Form::kAssignment:
      return to_string(s.assignment);
    case Form::kScan:
      return fmt::format("scan of {} steps{}{}{}", *s.steps, s.reverse ? " in reverse" : "",
                         s.sliced.empty() ? "" : " over (i, v0) in " + s.sliced,
                         s.stacked.empty() ? "" : " stacking v1 in " + s.stacked);
    case Form::kForiLoop:
      return fmt::format("fori_loop from {} to {}", s.lower, s.lower + *s.steps);
    case Form::kWhileLoop:
      return fmt::format("while_loop from i = {} % 4 down, while i > 0 and holds({}){}", s.captured,
                         s.assignment.operands[0],
                         s.steps ? fmt::format(", with max_steps {}", *s.steps) : "");
    case Form::kCond:
      return fmt::format("cond on holds({})", s.assignment.operands[0]);
    case Form::kCheckpoint:
      return "checkpoint";
    case Form::kJit:
      return "jit";
    case Form::kCustomJvp:
      return "custom_jvp, averaged with the captured " + s.captured;
    case Form::kCustomVjp:
      return "custom_vjp, averaged with the captured " + s.captured;
  }
  return "";
}

std::string to_string(const Block& block, const std::string& indent) {
  std::string text;
  for (const Statement& s : block) {
    text += indent + heading(s);
    if (s.form != Form::kAssignment) {
      const std::string deeper = indent + "  ";
      text += fmt::format(", carrying ({}) {{\n", fmt::join(s.carried, ", "));
      if (s.assignment.operation != nullptr) text += deeper + to_string(s.assignment) + "\n";
      text += to_string(s.body, deeper);
      if (!s.otherwise.empty()) text += indent + "} else {\n" + to_string(s.otherwise, deeper);
      text += indent + "}";
    }
    text += "\n";
  }
  return text;
}

// Every block that is one step simpler.
std::vector<Block> simplifications(const Block& block) {
  std::vector<Block> simpler;
  for (auto at = block.begin(); at != block.end(); ++at) {
    const auto replace_by = [&](const Block& replacement) {
      Block& made = simpler.emplace_back(block.begin(), at);
      made.insert(made.end(), replacement.begin(), replacement.end());
      made.insert(made.end(), at + 1, block.end());
    };
    replace_by({});
    if (!at->body.empty()) replace_by(at->body);
    for (Block Statement::* part : {&Statement::body, &Statement::otherwise}) {
      for (Block& inner : simplifications((*at).*part)) {
        Statement changed = *at;
        changed.*part = std::move(inner);
        replace_by({changed});
      }
    }
    for (const std::string& name : at->carried) {
      Statement changed = *at;
      std::erase(changed.carried, name);
      replace_by({changed});
    }
  }
  return simpler;
}

}  // namespace

const Names& variable_names() {
  static const Names names = {"i", "m0", "m1", "n0", "q0", "s0", "s1", "v0", "v1"};
  return names;
}

char kind_of(const std::string& name) { return name == "i" ? 'n' : name[0]; }

Program random_program(uint32_t seed, Features features) {
  return Generator(seed).program(seed, features);
}

std::string to_string(const Program& program) {
  return fmt::format("seed {}, with {} rows of {}:\n{}", program.seed, program.rows, program.width,
                     to_string(program.block, "  "));
}

Program shrink(Program program, const std::function<bool(const Program&)>& fails) {
  for (bool shrunk = true; shrunk;) {
    shrunk = false;
    for (Block& block : simplifications(program.block)) {
      Program candidate{program.seed, program.rows, program.width, std::move(block)};
      if (!fails(candidate)) continue;
      program = std::move(candidate);
      shrunk = true;
      break;
    }
  }
  return program;
}

}  // namespace weft::testing
