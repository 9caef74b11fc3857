#pragma once

#include <memory>
#include <span>
#include <string>

#include "weft/array/capture.h"
#include "weft/array/ir/trace.h"
#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// A traced function. It takes the arrays that it was traced on, and then `captures`.
struct Staged {
  Callee::Ref callee;
  Leaves captures;
};

// Traces one function that is to be a part of a Call, a Loop or a Cond.
class Staging {
 public:
  explicit Staging(Trace::Reach reach = Trace::Reach::kBranch)
      : scope_(Trace::Kind::kStaging, reach) {}

  ScopedTrace& scope() { return scope_; }
  Array placeholder(const ArrayType& type) const;
  Leaves placeholders(std::span<const ArrayType> types) const;

  // Ends the trace. Under Lifting::kArrays, equal functions get one callee.
  Staged finish(LeafSpan inputs, LeafSpan outputs, Lifting lifting = Lifting::kTracked);

 private:
  ScopedTrace scope_;
};

Staged stage(std::span<const ArrayType> inputs, const LeafFunction& function,
             Lifting lifting = Lifting::kTracked);

Types argument_types(const Callee& callee);
Types result_types(const Callee& callee);

// A view of one number, which takes no memory.
Array filled(const ArrayType& type, int number);

Leaves in_c_order(LeafSpan arrays);

// The result of `make()`, which is kept with `callee` under `key`.
template <class Make>
auto derived(const Callee& callee, std::string key, const Make& make) {
  using T = decltype(make());
  key += static_cast<char>(current_precision());
  return std::static_pointer_cast<const T>(
      callee.derived(key, [&]() -> std::shared_ptr<const void> {
        const CaptureScope::Suspension no_variable_of_the_users;
        return std::make_shared<const T>(make());
      }));
}

}  // namespace weft::detail
