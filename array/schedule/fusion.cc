#include "weft/array/schedule/fusion.h"

#include <algorithm>

#include "weft/array/schedule/backend.h"

namespace weft::detail {
namespace {

using Equation = Function::Equation;
using Value = Function::Value;
using ValueId = Function::ValueId;

// At how many sites a value may be computed, by the number of cheap maps that it takes from memory.
constexpr int kMostRepeatedSteps = 3;
constexpr int kMostSitesOfAMap[kMostRepeatedSteps + 1] = {0, 6, 5, 4};
// A map of several arrays is repeated only within one pass, which finds them in the cache each
// time.
constexpr int kMostStepsInOnePass = 2;
constexpr int kMostSitesInOnePass = 4;
constexpr int kMostSitesOfAConcatenation = 32;
constexpr int kAnyNumberOfSites = 1 << 20;

constexpr int kMostNestedConcatenations = 3;
// A box with shorter rows than this is gathered element by element, unless it is tiny anyway.
constexpr int64_t kShortestRow = 32;
constexpr int64_t kTinyArray = 1024;
// Each load goes through every view on its path, so a longer one would make planning quadratic.
constexpr int kDeepestPath = 128;

// An equation takes one or more passes. Returns the one that streams operand number `operand`
// element by element, and so can have it fused in; or kReadWhole if it must be in memory.
constexpr int kReadWhole = -1;
int pass_that_streams(const Primitive& primitive, int operand) {
  return std::visit(
      Overloaded{
          [](const Iota&) { return 0; },
          [](const Map&) { return 0; },
          [](const View&) { return kReadWhole; },
          [](const CustomRule&) { return kReadWhole; },
          [](const Call&) { return kReadWhole; },
          [](const Loop&) { return kReadWhole; },
          [](const Cond&) { return kReadWhole; },
          [&](const UpdateSlice&) { return operand; },
          [&](const Concatenate&) { return operand; },
          [&](const Gather&) { return operand == 0 ? kReadWhole : 0; },
          [&](const Scatter&) { return operand == 1 ? kReadWhole : std::min(operand, 1); },
          [&](const Compress&) { return operand == 0 ? 0 : kReadWhole; },
          [](const Reduce&) { return 0; },
          [](const Scan&) { return 0; },
          [](const Sort&) { return 0; },
          [&](const SearchSorted&) { return operand == 0 ? kReadWhole : 0; },
          [](const HostCall&) { return kReadWhole; },
          [](const Matmul&) { return kReadWhole; },
          [](const Fft&) { return kReadWhole; },
          [](const Eliminate&) { return kReadWhole; },
          [](const Transfer&) { return kReadWhole; },
      },
      primitive);
}

Shape without_unit_axes(const Shape& shape) {
  Shape rest;
  for (const int64_t extent : shape) {
    if (extent != 1) rest.push_back(extent);
  }
  return rest;
}

// A place in a pass at which a value is wanted.
struct Site {
  ValueId owner = 0;  // The stored value that the pass computes.
  int pass = 0;
  // The nearest fused view or concatenation on the way there, and which of its operands.
  ValueId through = -1;
  int operand = 0;

  bool operator==(const Site&) const = default;
};

// What the consumers of a value ask of it.
struct Demand {
  void add(const Demand& other) {
    const bool is_known = sites == 1 && other.sites == 1 && site == other.site;
    is_in_one_pass &=
        other.is_in_one_pass &&
        (sites == 0 || (site.owner == other.site.owner && site.pass == other.site.pass));
    if (!is_known) sites = std::min(sites + other.sites, kAnyNumberOfSites);
    site = other.site;
    depth = std::max(depth, other.depth);
    concatenations = std::max(concatenations, other.concatenations);
    allows_boxes &= other.allows_boxes;
    is_broadcast |= other.is_broadcast;
  }

  Site site = {};  // The only one, if there is only one.
  int sites = 0;
  int depth = 0;           // The most fused values between it and an owner,
  int concatenations = 0;  // and the most concatenations among those.
  // Every site is in a Map, along one of whose axes each of this value's runs.
  bool allows_boxes = true;
  bool is_in_one_pass = true;
  bool is_broadcast = false;  // Some site wants each element several times.
};

struct Facts {
  int uses = 0;
  bool stored = false;

  // Every input behind it is a scalar, or contiguous and not broadcast. Any reshape of the value
  // is then a reshape of its inputs.
  bool is_flat = true;
  bool is_fill = false;  // Every element is one number that lies in memory.
  bool is_free = true;   // It will probably be in memory, or needs only loads.
  int steps = 0;         // The cheap maps that it takes from there, or too many.
  int most_sites = 1;
  int most_sites_in_one_pass = 1;

  Demand demand;
  int fused_into_it = 0;
};

class Fusion {
 public:
  Fusion(const Function& function, const std::vector<bool>& kept_apart)
      : function_(function), kept_apart_(kept_apart), facts_(function.values.size()) {
    for (const ValueId output : function.outputs) facts_[output].stored = true;
    for (const ValueId input : function.inputs) {
      facts_[input].stored = true;
      facts_[input].is_flat = function[input].layout.contiguous();
    }
    const auto& equations = function.equations;
    for (int i = equations.size() - 1; i >= 0; --i) count_uses(equations[i]);
    for (const Equation& equation : equations) {
      if (is_live(equation)) survey(equation);
    }
    for (int i = equations.size() - 1; i >= 0; --i) {
      if (is_live(equations[i])) decide(equations[i]);
    }
  }

  std::vector<Materialization> materializations() const {
    std::vector<Materialization> materializations;
    materializations.reserve(facts_.size());
    for (const Facts& facts : facts_) {
      materializations.push_back(facts.stored              ? Materialization::kStored
                                 : facts.demand.sites == 0 ? Materialization::kUnused
                                 : facts.demand.sites == 1 ? Materialization::kFused
                                                           : Materialization::kRepeated);
    }
    return materializations;
  }

 private:
  bool is_live(const Equation& equation) const {
    for (int i = 0; i < equation.results; ++i) {
      const Facts& facts = facts_[equation.first_result + i];
      if (facts.uses > 0 || facts.stored) return true;
    }
    return has_effect(equation.primitive);
  }

  // Whether operand `index` is not the first of a map's that is this value, as in `x * x`.
  static bool is_repeated_operand(const Equation& equation, int index) {
    const ValueId* first = equation.operands.begin();
    return is<Map>(equation.primitive) &&
           std::find(first, first + index, first[index]) != first + index;
  }

  void count_uses(const Equation& equation) {
    if (!is_live(equation)) return;
    for (int i = 0; i < equation.operands.size(); ++i) {
      if (!is_repeated_operand(equation, i)) ++facts_[equation.operands[i]].uses;
    }
  }

  // Runs on operands before their consumers.
  void survey(const Equation& equation) {
    const Primitive& primitive = equation.primitive;
    if (!is_fusible(primitive) && !can_fuse_concatenation(equation)) {
      for (int i = 0; i < equation.results; ++i) facts_[equation.first_result + i].stored = true;
      return;
    }
    Facts& facts = facts_[equation.first_result];
    if (is<View>(primitive)) return survey_view(equation, facts);
    if (facts.stored) return;
    if (is<Concatenate>(primitive)) {
      const auto is_free = [&](ValueId operand) { return facts_[operand].is_free; };
      facts.is_flat = false;
      facts.is_free = std::ranges::all_of(equation.operands, is_free);
      facts.most_sites = facts.is_free ? kMostSitesOfAConcatenation : 1;
      facts.steps = kMostRepeatedSteps + 1;
    } else {
      survey_map(equation, facts);
    }
    if (facts.uses > facts.most_sites) facts.steps = 0;
    facts.is_free |= facts.uses > 1;
  }

  void survey_view(const Equation& equation, Facts& facts) {
    const Value& value = function_[equation.first_result];
    const Facts& operand = facts_[equation.operands[0]];
    const bool is_one_number = function_[value.storage].size == 1;
    facts.is_fill = operand.is_fill || is_one_number;
    facts.is_flat = is_one_number || (facts_[value.storage].stored
                                          ? value.layout.contiguous()
                                          : operand.is_flat && is_reshape(equation.primitive));
    facts.is_free = operand.is_free || is_one_number;
    facts.steps = operand.steps;
    facts.most_sites = kAnyNumberOfSites;
  }

  // For an Iota too.
  void survey_map(const Equation& equation, Facts& facts) {
    const Value& value = function_[equation.first_result];
    int large_operands = 0;
    facts.steps = 1;
    for (int i = 0; i < equation.operands.size(); ++i) {
      const Value& operand = function_[equation.operands[i]];
      const Facts& known = facts_[equation.operands[i]];
      facts.is_flat &= operand.size == 1 || (operand.size == value.size && known.is_flat);
      const bool is_broadcast =
          std::min(operand.size, function_[operand.storage].size) < value.size;
      if (is_broadcast || is_repeated_operand(equation, i)) continue;
      ++large_operands;
      facts.steps += known.steps;
    }
    if (is_cheap(equation.primitive) && facts.steps <= kMostStepsInOnePass) {
      facts.most_sites_in_one_pass = kMostSitesInOnePass;
    }
    if (!is_cheap(equation.primitive) || large_operands > 1) facts.steps = kMostRepeatedSteps + 1;
    if (facts.steps <= kMostRepeatedSteps) facts.most_sites = kMostSitesOfAMap[facts.steps];
    facts.is_free = false;

    const Map* map = std::get_if<Map>(&equation.primitive);
    if (map == nullptr) return;
    const ValueId first = equation.operands[0];
    facts.is_fill = facts.is_free = map->op == ScalarOp::kCopy && facts_[first].is_fill;
    // If either must be stored, the narrow operand takes less memory than its cast.
    const bool widens = map->op == ScalarOp::kCast && value.size > 1 &&
                        value.dtype.itemsize() > function_[first].dtype.itemsize();
    const bool is_repeated_check =
        map->op == ScalarOp::kCheckRange && value.backend->traits().repeats_checks;
    if (!facts.is_fill && !widens && !is_repeated_check) return;
    facts.most_sites = kAnyNumberOfSites;
    facts.steps = facts_[first].steps <= kMostRepeatedSteps ? facts_[first].steps : 0;
  }

  bool can_fuse_concatenation(const Equation& equation) const {
    const Concatenate* concatenate = std::get_if<Concatenate>(&equation.primitive);
    if (concatenate == nullptr) return false;
    const Value& value = function_[equation.first_result];
    if (kept_apart_[equation.first_result] || equation.operands.size() > kMaxFusedParts) {
      return false;
    }
    int64_t longest = 0;
    for (const ValueId part : equation.operands) {
      longest = std::max(longest, function_[part].shape()[concatenate->axis]);
    }
    return value.size <= kTinyArray ||
           longest * value.layout.strides[concatenate->axis] >= kShortestRow;
  }

  // Runs on consumers before their operands, so that all demands on the value are known.
  void decide(const Equation& equation) {
    const bool is_fused = equation.results == 1 && !must_store(equation);
    for (int i = 0; i < equation.operands.size(); ++i) {
      if (is_repeated_operand(equation, i)) continue;
      Facts& operand = facts_[equation.operands[i]];
      Demand demand = is_fused ? demand_through(equation, i) : demand_of_owner(equation, i);
      demand.is_broadcast |= broadcasts(equation, i);
      operand.stored |= demand.site.pass == kReadWhole || needs_in_memory(equation, i);
      operand.demand.add(demand);
    }
  }

  bool must_store(const Equation& equation) {
    Facts& facts = facts_[equation.first_result];
    const Demand& demand = facts.demand;
    const int most_sites =
        std::max(facts.most_sites, demand.is_in_one_pass ? facts.most_sites_in_one_pass : 1);
    facts.stored |= demand.sites > most_sites || demand.depth > kDeepestPath;
    facts.stored |= demand.is_broadcast && !is_cheap(equation.primitive);
    if (is<Concatenate>(equation.primitive)) {
      facts.stored |= !demand.allows_boxes || demand.concatenations >= kMostNestedConcatenations;
    }
    if (!facts.stored && demand.sites == 1) {
      facts.stored = ++facts_[demand.site.owner].fused_into_it > kMaxOperations;
    }
    return facts.stored;
  }

  static Demand demand_of_owner(const Equation& equation, int operand) {
    const Primitive& primitive = equation.primitive;
    return {.site = {equation.first_result, pass_that_streams(primitive, operand)},
            .sites = 1,
            .allows_boxes = is<Map, UpdateSlice, Concatenate>(primitive)};
  }

  Demand demand_through(const Equation& equation, int operand) const {
    Demand demand = facts_[equation.first_result].demand;
    ++demand.depth;
    if (is<Map>(equation.primitive)) return demand;
    demand.site.through = equation.first_result;
    demand.site.operand = operand;
    if (is<Concatenate>(equation.primitive)) {
      ++demand.concatenations;
    } else if (is_reshape(equation.primitive)) {
      demand.allows_boxes &= without_unit_axes(function_[equation.first_result].shape()) ==
                             without_unit_axes(function_[equation.operands[0]].shape());
    } else {
      demand.allows_boxes &=
          !std::holds_alternative<Window>(std::get<View>(equation.primitive).kind);
    }
    return demand;
  }

  bool broadcasts(const Equation& equation, int index) const {
    return is<Map, View>(equation.primitive) &&
           function_[equation.first_result].size > function_[equation.operands[index]].size;
  }

  bool needs_in_memory(const Equation& equation, int index) const {
    const Primitive& primitive = equation.primitive;
    if (!is<Map, View, UpdateSlice>(primitive)) return false;
    const Value& value = function_[equation.first_result];
    const Value& operand = function_[equation.operands[index]];
    const Facts& facts = facts_[equation.operands[index]];
    // A write can be in place only if it does not read the base, as it would with `x(i - 1) + 1`
    // fused in.
    if (is<UpdateSlice>(primitive)) return index == 1 && operand.size < value.size / 2;
    if (is_reshape(primitive)) {
      return !facts.is_flat && !only_splits_axes(operand.shape(), value.shape());
    }
    const bool can_be_repeated = value.backend->traits().repeats_broadcast_maps
                                     ? facts.steps <= kMostRepeatedSteps
                                     : facts.is_fill && operand.size > 1;
    return broadcasts(equation, index) && !can_be_repeated;
  }

  const Function& function_;
  const std::vector<bool>& kept_apart_;
  std::vector<Facts> facts_;
};

}  // namespace

std::vector<Materialization> decide_fusion(const Function& function,
                                           const std::vector<bool>& kept_apart) {
  return Fusion(function, kept_apart).materializations();
}

}  // namespace weft::detail
