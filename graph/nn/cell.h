#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "weft/array/array.h"
#include "weft/array/base/origin.h"
#include "weft/array/state.h"
#include "weft/graph/jit.h"

namespace weft {
namespace nn {

// Arrays by dotted name, such as "hidden.weight": a cell's parameters, or their gradients.
using Parameters = std::map<std::string, Array>;

template <class Derived>
class Cell;
class Sequential;

}  // namespace nn

namespace detail {

// All of a cell that does not depend on its type. What it owns lives on the heap, so a move leaves
// references and plans valid.
class CellBase {
 public:
  CellBase();
  CellBase(CellBase&&) = default;  // No copy: its reference members would alias the original.

  // The parameters of this cell and of all within it. `savez` takes the result.
  nn::Parameters parameters() const;

  // Replaces every parameter, keeping its dtype and device. A name that is missing or left over is
  // a ValueError and another shape a ShapeError, and then nothing has changed.
  void load_parameters(const Named& named);

  // The same two with the buffers too, which is all that a trained model needs.
  nn::Parameters state() const;
  void load_state(const Named& named);

  // Puts this cell and all within it in training mode, in which they start, or takes them out.
  void train(bool training = true);
  bool training() const { return training_->get(); }

 protected:
  ~CellBase() = default;

  // Makes a `Child` of the arguments, and owns it. Names are unique in a cell, and have no dots.
  template <class Child, class... Arguments>
  Child& add(const std::string& name, Arguments&&... arguments) {
    return adopt<Child>(name, std::forward<Arguments>(arguments)...);
  }
  // A pack cannot deduce braced sizes or options, hence these.
  template <std::constructible_from<Ints> Child>
  Child& add(const std::string& name, const Ints& sizes) {
    return adopt<Child>(name, sizes);
  }
  template <class Child, class A, class B>
    requires std::constructible_from<Child, A, B, Ints>
  Child& add(const std::string& name, A&& a, B&& b, const Ints& sizes) {
    return adopt<Child>(name, std::forward<A>(a), std::forward<B>(b), sizes);
  }
  template <class Child, class A = Ints, class Options = typename Child::Options>
  Child& add(const std::string& name, A&& a, Options&& options) {
    return adopt<Child>(name, std::forward<A>(a), std::forward<Options>(options));
  }
  template <class Child, class A, class B, class Options = typename Child::Options>
  Child& add(const std::string& name, A&& a, B&& b, Options&& options) {
    return adopt<Child>(name, std::forward<A>(a), std::forward<B>(b),
                        std::forward<Options>(options));
  }
  template <class Child, class A, class B, class C = Ints, class Options = typename Child::Options>
  Child& add(const std::string& name, A&& a, B&& b, C&& c, Options&& options) {
    return adopt<Child>(name, std::forward<A>(a), std::forward<B>(b), std::forward<C>(c),
                        std::forward<Options>(options));
  }

  // Makes a float parameter. The reference lasts as long as the cell.
  Array& parameter(const std::string& name, Array initial);

  // Makes state of any dtype, which `construct` may assign to, and which takes no gradient.
  Array& buffer(const std::string& name, const Array& initial);

  // `x` as an operand of a product: float32 takes the `compute_dtype` of a TrainStep that has one.
  Array for_product(const Array& x) const;

 private:
  template <class>
  friend class nn::Cell;
  friend class Optimizer;
  friend class ParameterSwap;
  friend class Autocast;
  friend struct Recurrence;
  friend class nn::Sequential;

  // At its end, the cell's buffers forget how they were computed.
  class CallEnd {
   public:
    explicit CallEnd(const CellBase& cell) : cell_(cell) {}
    CallEnd(const CallEnd&) = delete;
    ~CallEnd();

   private:
    const CellBase& cell_;
  };

  enum class Part : uint8_t { kParameters, kAll };

  template <class Child, class... Arguments>
  Child& adopt(const std::string& name, Arguments&&... arguments) {
    check_unused(name);
    const auto child = std::make_shared<Child>(std::forward<Arguments>(arguments)...);
    children_.emplace(name, child);
    static_cast<CellBase&>(*child).prefix_path(name);
    return *child;
  }

  void check_unused(const std::string& name) const;
  void prefix_path(const std::string& name);
  void collect(const std::string& prefix, Part part, nn::Parameters& values) const;
  void assign(const std::string& prefix, Part part, const nn::Parameters& values);
  void set_autocast(bool enabled);
  void forget_plans() { plans_ = make_plan_cache(); }

  std::map<std::string, State> parameters_;
  mutable std::map<std::string, State> buffers_;
  std::map<std::string, std::shared_ptr<CellBase>> children_;
  const char* path_ = nullptr;  // Its dotted name in the outermost cell, for profiles.
  std::unique_ptr<Flag> training_;
  std::unique_ptr<Flag> autocasts_;
  std::shared_ptr<PlanCache> plans_;
};

// If it is `enabled`, a cell multiplies in bfloat16 until the end of the scope.
class Autocast {
 public:
  Autocast(CellBase& cell, bool enabled) : cell_(enabled ? &cell : nullptr) {
    if (cell_ != nullptr) cell_->set_autocast(true);
  }
  Autocast(const Autocast&) = delete;
  ~Autocast() {
    if (cell_ != nullptr) cell_->set_autocast(false);
  }

 private:
  CellBase* cell_;
};

// Gives a cell other parameters until the end of the scope.
class ParameterSwap {
 public:
  ParameterSwap(CellBase& cell, const nn::Parameters& values);
  ParameterSwap(const ParameterSwap&) = delete;
  ParameterSwap& operator=(const ParameterSwap&) = delete;
  ~ParameterSwap();

  // Throws a TraceError if a parameter has been assigned to since, which the end would undo.
  void check_unassigned() const;

 private:
  CellBase& cell_;
  const nn::Parameters& values_;
  nn::Parameters originals_;
};

}  // namespace detail

namespace nn {

// A function with parameters. Derive from `Cell<Derived>`, initialise reference members with `add`
// and `parameter`, and define a const `construct`, which takes and returns what `jit` does.
//
// Threads may call one cell at once, if none trains or changes it, and either all or none of
// them do so through a plan: while one is traced, the parameters have no values.
template <class Derived>
class Cell : public detail::CellBase {
 public:
  // Calls `construct`. In graph mode the outermost cell does so through `jit`, unless `construct`
  // takes a float as a C++ number, which no plan can be given.
  template <class... Arguments, class Self = Derived>  // Derived is incomplete here.
  auto operator()(const Arguments&... arguments) const
      -> decltype(std::declval<const Self&>().construct(arguments...)) {
    const detail::CellScope scope(path_);
    const Self& self = static_cast<const Self&>(*this);
    const auto body = [&](const auto&... passed) -> decltype(auto) {
      const CallEnd end(*this);
      return self.construct(passed...);
    };
    if constexpr (requires(const detail::JitPassed<Arguments>&... passed) {
                    self.construct(passed...);
                  }) {
      if (get_context().mode == Mode::graph)
        return detail::call_jitted(*plans_, body, arguments...);
    }
    return body(arguments...);
  }
};

}  // namespace nn
}  // namespace weft
