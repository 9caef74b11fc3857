#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/state.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/cell.h"

namespace weft {
namespace nn {

// Other settings for some parameters. Of several groups, the first that matches counts.
struct ParameterGroup {
  KeywordsOnly _ = KeywordsOnly();
  std::string names =
      "*";  // Such as "*.bias", where a star stands for any text. It must match some.
  double rate_factor = 1;  // Multiplies the learning rate. Zero keeps the parameters as they are.
  std::optional<double> weight_decay = none;
};

}  // namespace nn

namespace detail {

// One parameter's share of an update, all in one float dtype.
struct ParameterUpdate {
  Array parameter;
  Array gradient;
  Array learning_rate;
  double weight_decay;
  Array step;                // Counted from one.
  std::span<Array> moments;  // To be replaced. They start as zeros.
};

// What all optimizers offer. Each serves one cell.
class Optimizer {
 public:
  Optimizer(Optimizer&&) = default;

  // Moves each parameter of `cell` against its gradient. Gradients with other names or shapes than
  // the parameters are an error, as are moments that belong to another cell which still exists, and
  // then nothing has changed.
  void update(CellBase& cell, const Named& gradients);

  // A new rate takes effect at the next update, and plans nothing.
  void set_learning_rate(double learning_rate);
  double learning_rate() const;

  // All that decides the updates to come, besides the options: "step", "learning_rate" and, from
  // the first update or TrainStep on, moments such as "exp_avg.hidden.weight". `savez` takes the
  // result.
  std::map<std::string, Array> state() const;

  // Resumes from what `state` returned, for any cell. If that fails, nothing has changed.
  void load_state(const Named& named);

 protected:
  // Gives the parameter's next value.
  using Rule = std::function<Array(const ParameterUpdate&)>;

  struct Settings {
    double learning_rate;
    double weight_decay;
    std::vector<nn::ParameterGroup> groups;
  };

  Optimizer(const Settings& settings, std::vector<std::string> moments, Rule rule);
  ~Optimizer() = default;

 private:
  friend class Trainer;
  // What `update` would make of these parameters, for callers that have no cell.
  friend nn::Parameters updated(Optimizer& optimizer, const nn::Parameters& parameters,
                                const Named& gradients);

  // Makes the moments for these parameters, or checks those that there are.
  void prepare(const nn::Parameters& parameters);
  bool has_moments() const;
  nn::Parameters advance(const nn::Parameters& parameters, const nn::Parameters& gradients);

  std::vector<nn::ParameterGroup> groups_;  // The last has all parameters.
  std::vector<std::string> moments_;
  Rule rule_;
  std::map<std::string, State> state_;
  std::weak_ptr<const void> served_;  // A part of the cell whose moments these are.
  std::shared_ptr<PlanCache> plans_ = make_plan_cache();
};

}  // namespace detail

namespace nn {

struct SgdOptions {
  KeywordsOnly _ = KeywordsOnly();
  double learning_rate = 1e-3;
  double momentum = 0;
  double dampening = 0;     // The share of each gradient that the momentum leaves out.
  double weight_decay = 0;  // This times the parameter is added to its gradient.
  bool nesterov = false;    // Needs momentum, and no dampening.
  std::vector<ParameterGroup> groups = {};
};

// Gradient descent, with momentum if asked. Its moment is "momentum_buffer".
class Sgd : public detail::Optimizer {
 public:
  explicit Sgd(const SgdOptions& options = {});
};

struct AdamOptions {
  KeywordsOnly _ = KeywordsOnly();
  double learning_rate = 1e-3;
  std::pair<double, double> betas = {0.9, 0.999};  // The decay of each moment.
  double eps = 1e-8;
  double weight_decay = 0;  // This times the parameter is added to its gradient.
  std::vector<ParameterGroup> groups = {};
};

// Adam (Kingma and Ba, 2015). Its moments are "exp_avg" and "exp_avg_sq".
class Adam : public detail::Optimizer {
 public:
  explicit Adam(const AdamOptions& options = {});
};

struct AdamWOptions {
  KeywordsOnly _ = KeywordsOnly();
  double learning_rate = 1e-3;
  std::pair<double, double> betas = {0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 1e-2;  // Each step takes this times the learning rate off the parameter.
  std::vector<ParameterGroup> groups = {};
};

// Adam with a weight decay that bypasses the moments (Loshchilov and Hutter, 2019).
class AdamW : public detail::Optimizer {
 public:
  explicit AdamW(const AdamWOptions& options = {});
};

}  // namespace nn
}  // namespace weft
