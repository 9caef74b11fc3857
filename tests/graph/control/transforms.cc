#include "weft/tests/graph/control/transforms.h"

#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/cond.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/math/math.h"

namespace weft::testing {
namespace {

// Large enough for the rounding of a loss with 30,000 terms, and small enough to cross no branch.
constexpr double kStep = 4e-6;
constexpr int kSlices = 3;

// All, about half, or only one or two. A loop must find out which of its carries those reach.
Variables chosen(const Variables& variables, uint32_t choice) {
  std::mt19937 engine(choice);
  const Names names = names_in(variables);
  const uint32_t odds = 1 << (engine() % 4);
  Names kept = {names[engine() % names.size()]};
  for (const std::string& name : names) {
    if (engine() % odds == 0) kept.push_back(name);
  }
  return pick(variables, kept);
}

// Arrays of the same shapes, in which no two elements are alike.
Variables pattern_like(const Variables& variables) {
  int64_t start = 1;
  return tree_map(
      [&](const Array& x) {
        const Array numbers = arange(start, start + x.size(), x.dtype());
        start += x.size();
        return cos(numbers).reshape(x.shape());
      },
      variables);
}

Array inner_product(const Variables& a, const Variables& b) {
  Array total = array(0.0);
  for (const auto& [name, value] : b) total += sum(a.at(name) * value);
  return total;
}

Variables with_tangents(const Variables& values, const Variables& tangents) {
  Variables all;
  for (const auto& [name, value] : values) all["value of " + name] = value;
  for (const auto& [name, tangent] : tangents) all["tangent of " + name] = tangent;
  return all;
}

Function of_some(const Function& f, const Variables& inputs) {
  return [=](const Variables& some) { return floats_in(f(updated(inputs, some))); };
}

Variables variants_of(const Variables& inputs, uint32_t choice) {
  const int64_t rows = inputs.at("q0").shape(0);
  return tree_map(
      [&](const Array& x) {
        if (x.dtype().kind() == 'f') return stack({x, -x, cos(x + 1)});
        return stack({x, (x + 1) % rows, (x + 3) % rows});
      },
      chosen(inputs, choice));
}

}  // namespace

Function by_jvp(const Function& f, uint32_t choice) {
  return [=](const Variables& inputs) {
    const Variables at = chosen(floats_in(inputs), choice);
    const auto [values, tangents] =
        jvp(of_some(f, inputs), std::tuple(at), std::tuple(pattern_like(at)));
    return with_tangents(values, tangents);
  };
}

Function by_differences(const Function& f, uint32_t choice) {
  return [=](const Variables& inputs) {
    const Variables at = chosen(floats_in(inputs), choice);
    const auto stepped = [&](double step) {
      const auto move = [&](const Array& x, const Array& direction) {
        return x + step * direction;
      };
      return of_some(f, inputs)(tree_map(move, at, pattern_like(at)));
    };
    const auto slope = [](const Array& a, const Array& b) { return (a - b) / (2 * kStep); };
    return with_tangents(stepped(0), tree_map(slope, stepped(kStep), stepped(-kStep)));
  };
}

Function loss_of(const Function& f) {
  return [=](const Variables& inputs) {
    const Variables results = floats_in(f(inputs));
    const Variables curved = tree_map([](const Array& y) { return y + y * y / 4; }, results);
    return Variables{{"loss", inner_product(curved, pattern_like(results))}};
  };
}

Function by_grad(const Function& f, uint32_t choice) {
  return [=](const Variables& inputs) {
    const auto loss = [&](const Variables& x) { return of_some(loss_of(f), inputs)(x).at("loss"); };
    const auto [value, gradient] = value_and_grad(loss)(chosen(floats_in(inputs), choice));
    return updated(gradient, {{"loss", value}});
  };
}

Variables projected(const Variables& loss_and_gradient, const Variables& inputs, uint32_t choice) {
  const Variables direction = pattern_like(chosen(floats_in(inputs), choice));
  return with_tangents(pick(loss_and_gradient, {"loss"}),
                       {{"loss", inner_product(loss_and_gradient, direction)}});
}

Function by_vmap(const Function& f, uint32_t choice) {
  return [=](const Variables& inputs) {
    const auto on_slice = [&](const Variables& some) { return f(updated(inputs, some)); };
    return vmap(on_slice)(variants_of(inputs, choice));
  };
}

Function by_slices(const Function& f, uint32_t choice) {
  return [=](const Variables& inputs) {
    const Variables variants = variants_of(inputs, choice);
    std::map<std::string, std::vector<Array>> slices;
    for (int i = 0; i < kSlices; ++i) {
      const Variables some = tree_map([&](const Array& x) { return x(i); }, variants);
      for (const auto& [name, value] : f(updated(inputs, some))) slices[name].push_back(value);
    }
    Variables stacked;
    for (const auto& [name, values] : slices) stacked[name] = stack(values);
    return stacked;
  };
}

Function by_jit(const Function& f) { return jit(f); }

Function by_checkpoint(const Function& f) { return checkpoint(f); }

}  // namespace weft::testing
