#include "weft/tests/graph/control/interpreter.h"

#include <array>
#include <cstdint>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/cond.h"
#include "weft/graph/jit.h"
#include "weft/graph/loops.h"

namespace weft::testing {
namespace {

Variables assigned(Variables variables, const Assignment& assignment,
                   Operation::Function Operation::* function) {
  std::array<Array, 3> x;
  for (size_t i = 0; i < assignment.operands.size(); ++i)
    x[i] = variables.at(assignment.operands[i]);
  const int64_t rows = variables.at("q0").shape(0);
  variables.at(assignment.target) = (assignment.operation->*function)(x[0], x[1], x[2], rows);
  return variables;
}

Array passes_test(const Statement& s, const Variables& variables) {
  return holds(variables.at(s.assignment.operands[0]));
}

Array first_count(const Statement& s, const Variables& outer) { return outer.at(s.captured) % 4; }

Variables averaged(const Variables& results, const Array& captured) {
  return tree_map([&](const Array& y) { return 0.5 * (y + captured); }, results);
}

// Each function of these two namespaces gives the variables that its statement changes.
namespace constructs {

Variables step(const Statement& s, const Variables& variables) {
  const bool is_guarded = s.assignment.operation != nullptr;
  const Variables start =
      is_guarded ? assigned(variables, s.assignment, &Operation::function) : variables;
  return pick(run_by_constructs(s.body, start), s.carried);
}

Variables run_scan(const Statement& s, const Variables& outer) {
  const auto body = [&](const Variables& carry, const Variables& slices) {
    const Variables after = run_by_constructs(s.body, updated(updated(outer, carry), slices));
    return std::pair(pick(after, s.carried), s.stacked.empty() ? Variables() : pick(after, {"v1"}));
  };
  Variables xs;
  ScanOptions options{.reverse = s.reverse};
  if (s.sliced.empty()) {
    options.length = *s.steps;
  } else {
    xs = {{"i", arange(*s.steps)}, {"v0", outer.at(s.sliced)(slice(*s.steps))}};
  }
  const auto [last, outputs] = scan(body, pick(outer, s.carried), xs, options);
  Variables after = updated(outer, last);
  if (!s.stacked.empty()) after.at(s.stacked).at(slice(*s.steps)) = outputs.at("v1");
  return after;
}

Variables run_fori_loop(const Statement& s, const Variables& outer) {
  const auto body = [&](const Array& i, const Variables& carry) {
    return step(s, updated(updated(outer, carry), {{"i", i}}));
  };
  return fori_loop(s.lower, s.lower + *s.steps, body, pick(outer, s.carried));
}

Variables run_while_loop(const Statement& s, const Variables& outer) {
  struct Carry {
    Array i;
    Variables variables;
    auto fields() { return std::tie(i, variables); }
  };
  const auto seen = [&](const Carry& c) {
    return updated(updated(outer, c.variables), {{"i", c.i}});
  };
  return while_loop([&](const Carry& c) { return (c.i > 0) & passes_test(s, seen(c)); },
                    [&](const Carry& c) { return Carry{c.i - 1, step(s, seen(c))}; },
                    Carry{first_count(s, outer), pick(outer, s.carried)}, {.max_steps = s.steps})
      .variables;
}

// The body as a function of the floats, with the integers of `variables`.
auto of_floats(const Statement& s, const Variables& variables) {
  return [&](const Variables& floats) { return step(s, updated(variables, floats)); };
}

// Only a custom rule can give this its derivative by `arguments`.
Variables opaque(const Statement& s, const Variables& arguments, const Array& captured) {
  return averaged(step(s, stop_gradient(arguments)), captured);
}

Variables halved(const Variables& variables) {
  return tree_map([](const Array& x) { return 0.5 * x; }, variables);
}

Variables run_custom_jvp(const Statement& s, const Variables& outer) {
  const auto rule = [&s](const std::tuple<Variables>& at, const std::tuple<Variables>& tangents) {
    const auto& [x] = at;
    const Variables floats = floats_in(x);
    const auto [value, tangent] = jvp(of_floats(s, x), std::tuple(floats),
                                      std::tuple(pick(std::get<0>(tangents), names_in(floats))));
    return std::pair(averaged(value, x.at(s.captured)), halved(tangent));
  };
  const auto function = [&](const Variables& x) { return opaque(s, x, outer.at(s.captured)); };
  return custom_jvp(function, rule)(outer);
}

Variables run_custom_vjp(const Statement& s, const Variables& outer) {
  const auto forward = [&](const Variables& x) {
    return std::pair(opaque(s, x, outer.at(s.captured)), x);
  };
  const auto backward = [&s](const Variables& x, const Variables& cotangents) {
    const auto [pulled] = vjp(of_floats(s, x), floats_in(x)).second(halved(cotangents));
    return updated(tree_map([](const Array& a) { return zeros(a.shape(), a.dtype()); }, x), pulled);
  };
  return custom_vjp(forward, backward)(outer);
}

Variables run(const Statement& s, const Variables& outer) {
  const auto body = [&](const Variables& carry) { return step(s, updated(outer, carry)); };
  const auto otherwise = [&](const Variables& carry) {
    return pick(run_by_constructs(s.otherwise, updated(outer, carry)), s.carried);
  };
  switch (s.form) {
    case Form::kAssignment:
      return assigned(outer, s.assignment, &Operation::function);
    case Form::kScan:
      return run_scan(s, outer);
    case Form::kForiLoop:
      return run_fori_loop(s, outer);
    case Form::kWhileLoop:
      return run_while_loop(s, outer);
    case Form::kCond:
      return cond(passes_test(s, outer), body, otherwise, pick(outer, s.carried));
    case Form::kCheckpoint:
      return checkpoint(body)(pick(outer, s.carried));
    case Form::kJit:
      return jit(body)(pick(outer, s.carried));
    case Form::kCustomJvp:
      return run_custom_jvp(s, outer);
    case Form::kCustomVjp:
      return run_custom_vjp(s, outer);
  }
  return {};
}

}  // namespace constructs

namespace unrolled {

Variables step(const Statement& s, Variables variables) {
  if (s.assignment.operation != nullptr)
    variables = assigned(variables, s.assignment, &Operation::without_host_function);
  return pick(run_unrolled(s.body, variables), s.carried);
}

Variables run_scan(const Statement& s, const Variables& outer) {
  Variables current = outer;
  std::map<int64_t, Array> outputs;
  for (int64_t count = 0; count < *s.steps; ++count) {
    const int64_t i = s.reverse ? *s.steps - 1 - count : count;
    Variables slices;
    if (!s.sliced.empty()) slices = {{"i", array(i)}, {"v0", outer.at(s.sliced)(i)}};
    const Variables after = run_unrolled(s.body, updated(current, slices));
    current = updated(current, pick(after, s.carried));
    if (!s.stacked.empty()) outputs[i] = after.at("v1");
  }
  for (const auto& [i, output] : outputs) current.at(s.stacked).at(i) = output;
  return current;
}

Variables run_fori_loop(const Statement& s, Variables current) {
  for (int64_t i = s.lower; i < s.lower + *s.steps; ++i)
    current = updated(current, step(s, updated(current, {{"i", array(i)}})));
  return current;
}

Variables run_while_loop(const Statement& s, Variables current) {
  const auto first = first_count(s, current).item<int64_t>();
  for (int64_t i = first; i > 0 && first - i != s.steps; --i) {
    const Variables seen = updated(current, {{"i", array(i)}});
    if (!passes_test(s, seen)) break;
    current = updated(current, step(s, seen));
  }
  return current;
}

Variables run(const Statement& s, const Variables& outer) {
  switch (s.form) {
    case Form::kAssignment:
      return assigned(outer, s.assignment, &Operation::without_host_function);
    case Form::kScan:
      return run_scan(s, outer);
    case Form::kForiLoop:
      return run_fori_loop(s, outer);
    case Form::kWhileLoop:
      return run_while_loop(s, outer);
    case Form::kCond:
      if (passes_test(s, outer)) return step(s, outer);
      return pick(run_unrolled(s.otherwise, outer), s.carried);
    case Form::kCheckpoint:
    case Form::kJit:
      return step(s, outer);
    case Form::kCustomJvp:
    case Form::kCustomVjp:
      return averaged(step(s, outer), outer.at(s.captured));
  }
  return {};
}

}  // namespace unrolled
}  // namespace

Names names_in(const Variables& variables) {
  Names names;
  for (const auto& [name, value] : variables) names.push_back(name);
  return names;
}

Variables pick(const Variables& variables, const Names& names) {
  Variables picked;
  for (const std::string& name : names) picked[name] = variables.at(name);
  return picked;
}

Variables floats_in(Variables variables) {
  std::erase_if(variables, [](const auto& entry) { return entry.second.dtype().kind() != 'f'; });
  return variables;
}

Variables updated(Variables variables, const Variables& changes) {
  for (const auto& [name, value] : changes) variables[name] = value;
  return variables;
}

Variables inputs_of(const Program& program) {
  const std::map<char, Shape> shapes = {{'m', {program.rows, program.width}},
                                        {'q', {program.rows, program.rows}},
                                        {'v', {program.width}},
                                        {'s', {}}};
  std::mt19937 engine(~program.seed);
  Variables inputs;
  for (const std::string& name : variable_names()) {
    if (kind_of(name) == 'n') {
      inputs[name] = array(static_cast<int64_t>(engine() % program.rows));
      continue;
    }
    Array& input = inputs[name] = zeros(shapes.at(kind_of(name)));
    std::vector<float> values(input.size());
    for (float& value : values) value = static_cast<float>(engine() >> 8) * 0x1p-23F - 1;
    input = array(values, input.dtype()).reshape(input.shape());
  }
  return inputs;
}

Variables run_by_constructs(const Block& block, Variables variables) {
  for (const Statement& s : block) variables = updated(variables, constructs::run(s, variables));
  return variables;
}

Variables run_unrolled(const Block& block, Variables variables) {
  for (const Statement& s : block) variables = updated(variables, unrolled::run(s, variables));
  return variables;
}

}  // namespace weft::testing
