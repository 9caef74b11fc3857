#include "weft/graph/nn/optimizers.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "weft/array/context.h"
#include "weft/array/prim.h"
#include "weft/graph/nn/support.h"

namespace weft {
namespace detail {
namespace {

constexpr char kStep[] = "step";
constexpr char kLearningRate[] = "learning_rate";

std::string moment_key(const std::string& moment, const std::string& parameter) {
  return moment + '.' + parameter;
}

bool matches(std::string_view pattern, std::string_view name) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  for (size_t rest = star; rest <= name.size(); ++rest) {
    if (matches(pattern.substr(star + 1), name.substr(rest))) return true;
  }
  return false;
}

// Half floats are too coarse for moments.
DType working_dtype(const Array& parameter) { return promote(parameter.dtype(), float32); }

}  // namespace

Optimizer::Optimizer(const Settings& settings, std::vector<std::string> moments, Rule rule)
    : groups_(settings.groups), moments_(std::move(moments)), rule_(std::move(rule)) {
  groups_.emplace_back();
  for (nn::ParameterGroup& group : groups_) {
    in_range(0, inf, "rate_factor", group.rate_factor);
    group.weight_decay =
        in_range(0, inf, "weight_decay", group.weight_decay.value_or(settings.weight_decay));
  }
  state_.try_emplace(kStep, array(0, int64));
  state_.try_emplace(kLearningRate, array(0, prim::widest_float(current_device())));
  set_learning_rate(settings.learning_rate);
}

nn::Parameters updated(Optimizer& optimizer, const nn::Parameters& parameters,
                       const Named& gradients) {
  const OpScope scope("update");
  const nn::Parameters slopes = conform(gradients, parameters);
  optimizer.prepare(parameters);
  const auto body = [&](const auto&... arguments) { return optimizer.advance(arguments...); };
  return call_jitted(*optimizer.plans_, body, parameters, slopes);
}

void Optimizer::update(CellBase& cell, const Named& gradients) {
  const OpScope scope("update");
  if (const auto served = served_.lock(); served != nullptr && served != cell.plans_) {
    throw ValueError(
        "the optimizer's moments are another cell's; give each cell an optimizer, or add both to "
        "one cell");
  }
  cell.load_parameters(updated(*this, cell.parameters(), gradients));
  if (has_moments()) served_ = cell.plans_;
}

void Optimizer::set_learning_rate(double learning_rate) {
  const OpScope scope("set_learning_rate");
  in_range(0, inf, kLearningRate, learning_rate);
  state_.at(kLearningRate).exchange([&](const Array& old) {
    return prim::constant(learning_rate, old.dtype(), old.device());
  });
}

double Optimizer::learning_rate() const { return state_.at(kLearningRate).get().item<double>(); }

std::map<std::string, Array> Optimizer::state() const {
  std::map<std::string, Array> values;
  for (const auto& [name, state] : state_) values.emplace(name, state.get());
  return values;
}

void Optimizer::load_state(const Named& named) {
  const OpScope scope("load_state");
  nn::Parameters like = state();
  if (!has_moments()) {
    // The cell is not known yet, so the first update is left to check these.
    for (const NamedArray& entry : named.entries()) {
      const std::string kind = entry.key.substr(0, entry.key.find('.'));
      if (std::ranges::count(moments_, kind) > 0) like.emplace(entry.key, entry.value.array());
    }
  }
  for (const auto& [name, value] : conform(named, like)) {
    // Plans refer to the states that exist, so those are kept.
    state_.try_emplace(name, value).first->second.set(value);
  }
  served_.reset();
}

bool Optimizer::has_moments() const { return state_.size() > 2; }

void Optimizer::prepare(const nn::Parameters& parameters) {
  const OpScope scope("update");
  for (const nn::ParameterGroup& group : std::span(groups_).first(groups_.size() - 1)) {
    const auto is_member = [&](const auto& entry) { return matches(group.names, entry.first); };
    if (std::ranges::none_of(parameters, is_member)) {
      throw ValueError(message("no parameter has a name like {:?}", group.names));
    }
  }
  const bool first = !has_moments();
  for (const auto& [name, parameter] : parameters) {
    for (const std::string& moment : moments_) {
      const std::string key = moment_key(moment, name);
      if (first) {
        const Array zero = prim::constant(0, working_dtype(parameter), parameter.device());
        state_.try_emplace(key, prim::broadcast(zero, parameter.shape()));
      } else if (!state_.contains(key) || state_.at(key).get().shape() != parameter.shape()) {
        throw ValueError(
            message("the optimizer's state is another cell's: it has no {:?} of shape {}", key,
                    parameter.shape()));
      }
    }
  }
  // The two numbers join the parameters, or else each step would transfer them.
  if (parameters.empty()) return;
  const Device device = parameters.begin()->second.device();
  State& step = state_.at(kStep);
  State& rate = state_.at(kLearningRate);
  if (step.get().device() == device) return;
  step.set(step.get().to(device));
  const Array kept =
      prim::widest_float(device) == float64 ? rate.get() : prim::cast(rate.get(), float32);
  rate.set(prim::cast(kept.to(device), prim::widest_float(device)));
}

nn::Parameters Optimizer::advance(const nn::Parameters& parameters,
                                  const nn::Parameters& gradients) {
  const Array step = state_.at(kStep).get() + 1;
  const Array rate = state_.at(kLearningRate).get();
  state_.at(kStep).set(step);
  nn::Parameters next;
  for (const auto& [name, parameter] : parameters) {
    const auto working = [dtype = working_dtype(parameter), device = parameter.device()](
                             const Array& x) { return prim::cast(x, dtype).to(device); };
    std::vector<State*> states;
    std::vector<Array> moments;
    for (const std::string& moment : moments_) {
      states.push_back(&state_.at(moment_key(moment, name)));
      moments.push_back(working(states.back()->get()));
    }
    const nn::ParameterGroup& group = *std::ranges::find_if(
        groups_,
        [&, &key = name](const nn::ParameterGroup& each) { return matches(each.names, key); });
    const Array moved = rule_({working(parameter), working(gradients.at(name)),
                               working(group.rate_factor == 1 ? rate : rate * group.rate_factor),
                               *group.weight_decay, working(step), moments});
    next.emplace(name, prim::cast(moved, parameter.dtype()));
    for (size_t i = 0; i < states.size(); ++i) states[i]->set(moments[i]);
  }
  return next;
}

}  // namespace detail

namespace nn {
namespace {

using namespace detail;

Array decayed_gradient(const ParameterUpdate& update) {
  if (update.weight_decay == 0) return update.gradient;
  return update.gradient + update.weight_decay * update.parameter;
}

Array sgd_change(const ParameterUpdate& update, const SgdOptions& options) {
  const Array gradient = decayed_gradient(update);
  if (options.momentum == 0) return update.learning_rate * gradient;
  Array& velocity = update.moments[0];
  velocity = prim::select(update.step == 1, gradient,
                          options.momentum * velocity + (1 - options.dampening) * gradient);
  return update.learning_rate *
         (options.nesterov ? gradient + options.momentum * velocity : velocity);
}

template <class Options>
Array adam_change(const ParameterUpdate& update, const Array& gradient, const Options& options) {
  const auto [beta1, beta2] = options.betas;
  Array& mean = update.moments[0];
  Array& square = update.moments[1];
  mean = beta1 * mean + (1 - beta1) * gradient;
  square = beta2 * square + (1 - beta2) * gradient * gradient;
  // 1 - beta^step, which would lose most of its digits if it were computed as written.
  const auto filled = [&](double beta) {
    return -prim::map(ScalarOp::kExpm1, update.step * std::log(beta));
  };
  // The corrections are moved onto scalars, which leaves one division for each element.
  const Array root = prim::map(ScalarOp::kSqrt, filled(beta2));
  return update.learning_rate * root / filled(beta1) * mean /
         (prim::map(ScalarOp::kSqrt, square) + options.eps * root);
}

template <class Options>
std::vector<std::string> adam_moments(const char* name, const Options& options) {
  const OpScope scope(name);
  in_range(0, 1, "the first beta", options.betas.first);
  in_range(0, 1, "the second beta", options.betas.second);
  in_range(0, inf, "eps", options.eps);
  in_range(0, inf, "weight_decay", options.weight_decay);
  return {"exp_avg", "exp_avg_sq"};
}

std::vector<std::string> sgd_moments(const SgdOptions& options) {
  const OpScope scope("Sgd");
  in_range(0, inf, "momentum", options.momentum);
  in_range(0, inf, "dampening", options.dampening);
  in_range(0, inf, "weight_decay", options.weight_decay);
  if (options.nesterov && (options.momentum == 0 || options.dampening != 0)) {
    throw ValueError("nesterov needs momentum, and no dampening");
  }
  if (options.momentum == 0) return {};
  return {"momentum_buffer"};
}

}  // namespace

Sgd::Sgd(const SgdOptions& options)
    : Optimizer({options.learning_rate, options.weight_decay, options.groups}, sgd_moments(options),
                [options](const ParameterUpdate& update) {
                  return update.parameter - sgd_change(update, options);
                }) {}

Adam::Adam(const AdamOptions& options)
    : Optimizer({options.learning_rate, options.weight_decay, options.groups},
                adam_moments("Adam", options), [options](const ParameterUpdate& update) {
                  return update.parameter - adam_change(update, decayed_gradient(update), options);
                }) {}

AdamW::AdamW(const AdamWOptions& options)
    : Optimizer({options.learning_rate, options.weight_decay, options.groups},
                adam_moments("AdamW", options), [options](const ParameterUpdate& update) {
                  return update.parameter * (1 - update.learning_rate * update.weight_decay) -
                         adam_change(update, update.gradient, options);
                }) {}

}  // namespace nn
}  // namespace weft
