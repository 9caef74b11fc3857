#include "weft/array/schedule/lowering.h"

#include <algorithm>
#include <span>
#include <utility>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/complex.h"
#include "weft/array/schedule/fusion.h"
#include "weft/array/schedule/program_writer.h"
#include "weft/array/schedule/words.h"

namespace weft::detail {
namespace {

using Equation = Function::Equation;
using Value = Function::Value;
using ValueId = Function::ValueId;
using ValueIds = std::span<const ValueId>;

// Turns each equation whose results are stored into its passes.
class Lowering {
 public:
  // Adds to `kept_apart` the concatenations that cut a pass into too many boxes.
  Lowering(const Function& function, std::vector<bool>& kept_apart)
      : function_(function),
        kept_apart_(kept_apart),
        materializations_(decide_fusion(function, kept_apart)),
        writer_(function, materializations_) {
    for (const Equation& equation : function.equations) {
      const bool is_stored = equation.results > 0 &&
                             materializations_[equation.first_result] == Materialization::kStored;
      if (!is_stored && !has_effect(equation.primitive)) continue;
      equation_ = &equation;
      result_ = equation.first_result;
      std::visit(*this, equation.primitive);
    }
  }

  bool has_too_many_boxes() const { return has_too_many_boxes_; }
  Tasks take() { return std::move(tasks_); }

  void operator()(const Iota&) { compute_elementwise(); }
  void operator()(const Map&) { compute_elementwise(); }
  void operator()(const View&) {}
  void operator()(const CustomRule&) {}
  void operator()(const Call&) {}
  void operator()(const UpdateSlice& update) {
    copy(operands()[0], result().layout, Task::Role::kCopiesBase);
    const auto& [start, step] = update.region;
    copy(operands()[1], result().layout.sliced(start, step, function_[operands()[1]].shape()),
         Task::Role::kUpdatesBase);
  }
  void operator()(const Concatenate& concatenate) {
    if (joins_in_one_pass()) return compute_elementwise();
    Layout part = result().layout;
    for (const ValueId operand : operands()) {
      part.shape = function_[operand].shape();
      copy(operand, part, Task::Role::kOrdinary);
      part.offset += part.shape[concatenate.axis] * part.strides[concatenate.axis];
    }
  }
  void operator()(const Gather&) { consume(operands().first(1), operands().subspan(1)); }
  void operator()(const Scatter&) {
    copy(operands()[0], result().layout, Task::Role::kCopiesBase);
    consume(operands().subspan(1, 1), operands().subspan(2), Task::Role::kUpdatesBase);
  }
  void operator()(const Compress&) { consume(operands().last(1), operands().first(1)); }
  void operator()(const Reduce&) { consume({}, operands()); }
  void operator()(const Scan&) { consume({}, operands()); }
  void operator()(const Sort&) { consume({}, operands()); }
  void operator()(const SearchSorted&) { consume(operands().first(1), operands().last(1)); }
  void operator()(const Matmul&) { consume(operands(), {}); }
  void operator()(const Fft&) { consume(operands(), {}); }
  void operator()(const Eliminate&) { consume(operands(), {}); }
  void operator()(const Transfer&) { consume(operands(), {}); }
  void operator()(const HostCall&) { add_black_box(); }
  void operator()(const Loop&) { add_black_box(); }
  void operator()(const Cond&) { add_black_box(); }

 private:
  const Value& result() const { return function_[result_]; }
  ValueIds operands() const { return equation_->operands; }

  // Parts of one shape get a pass each, since those can then be merged and share their work.
  bool joins_in_one_pass() const {
    const auto is_like_first = [&](ValueId part) {
      return function_[part].shape() == function_[operands()[0]].shape();
    };
    return !kept_apart_[equation_->first_result] && operands().size() <= kMaxFusedParts &&
           !std::ranges::all_of(operands(), is_like_first);
  }

  Task& add_task(const Primitive& primitive, const Shape& domain, Backend& backend,
                 ValueIds whole) {
    // NOLINTNEXTLINE(modernize-make-unique): that would move the task.
    Task& task = *tasks_.emplace_back(new Task{{Kernel::Kind::kSingle, &backend}});
    Pass& pass = task.kernel.passes.emplace_back(primitive, domain);
    for (const ValueId id : whole) {
      pass.arguments.push_back({function_[id].dtype, function_[id].layout});
      pass.reads.push_back(function_[id].storage);
    }
    return task;
  }

  void add_black_box() {
    const Primitive& primitive = equation_->primitive;
    const auto results =
        std::span(function_.values).subspan(equation_->first_result, equation_->results);
    const auto is_empty = [](const Value& value) { return value.size == 0; };
    if (!has_effect(primitive) && std::ranges::all_of(results, is_empty)) return;
    const Value& model = results.empty() ? function_[operands()[0]] : results[0];
    Function::ValueIds given = equation_->operands;
    for (const Update& update : updates_of(primitive)) {
      result_ = equation_->first_result + update.result;
      copy(std::exchange(given[update.operand], result_), result().layout, Task::Role::kCopiesBase);
    }
    Task& task = add_task(primitive, Shape(), *model.backend, given);
    if (!updates_of(primitive).empty()) task.role = Task::Role::kUpdatesBase;
    for (const Value& value : results) {
      task.pass().outputs.push_back({value.dtype, value.layout});
      task.pass().writes.push_back(value.storage);
    }
    task.add_origin(equation_->origin);
  }

  // Adds a pass that writes `output`, unless it has nothing to do. `write` supplies its program.
  template <class Write>
  void add_pass(const Primitive& primitive, const Shape& domain, const Layout& output,
                ValueIds whole, Task::Role role, const Write& write) {
    if (result().bytes() == 0 || element_count(domain) == 0) return;
    Task& task = add_task(primitive, domain, *result().backend, whole);
    task.role = role;
    Pass& pass = task.pass();
    pass.outputs.push_back({result().dtype, output});
    pass.writes.push_back(result_);
    writer_.start(task);
    write(pass.results);
    task.add_origin(equation_->origin);
    if (!writer_.concatenations().empty() && count_boxes(cuts_of(pass)) > kMaxBoxes) {
      has_too_many_boxes_ = true;
      for (const ValueId id : writer_.concatenations()) kept_apart_[id] = true;
    }
    if (computes_with_complex(pass)) split_into_parts(pass);
    if (is_opaque(pass.output().dtype)) split_into_words(pass, word_of(result()));
  }

  // A complex number moves as its parts, so that all passes see its memory as one dtype.
  static DType word_of(const Value& value) {
    const bool has_parts = value.dtype == complex64 ||
                           (value.dtype == complex128 && value.backend->traits().has_float64);
    return has_parts ? real_dtype(value.dtype) : word_dtype(value.dtype.itemsize());
  }

  void stream(const Primitive& primitive, const Layout& output, ValueIds whole, ValueIds streamed,
              Task::Role role) {
    const Shape& domain = streamed.empty() ? result().shape() : function_[streamed[0]].shape();
    add_pass(primitive, domain, output, whole, role, [&](auto& results) {
      for (const ValueId operand : streamed) results.push_back(writer_.value_of(operand));
    });
  }

  void consume(ValueIds whole, ValueIds streamed, Task::Role role = Task::Role::kOrdinary) {
    stream(equation_->primitive, result().layout, whole, streamed, role);
  }

  void copy(ValueId operand, const Layout& part, Task::Role role) {
    stream(Map{ScalarOp::kCopy}, part, {}, {&operand, 1}, role);
  }

  void compute_elementwise() {
    add_pass(Map{ScalarOp::kCopy}, result().shape(), result().layout, {}, Task::Role::kOrdinary,
             [&](auto& results) { results.push_back(writer_.compute(*equation_)); });
  }

  const Function& function_;
  std::vector<bool>& kept_apart_;
  const std::vector<Materialization> materializations_;
  ProgramWriter writer_;
  const Equation* equation_ = nullptr;
  ValueId result_ = 0;  // The one that passes are being added for.
  Tasks tasks_;
  bool has_too_many_boxes_ = false;
};

}  // namespace

// How many boxes a pass has is known only once it is written. If some have too many, the second
// attempt stores their concatenations, and the third stores all.
Tasks lower(const Function& function) {
  std::vector<bool> kept_apart(function.values.size());
  for (int attempt = 1;; ++attempt) {
    if (attempt == 3) kept_apart.assign(kept_apart.size(), true);
    Lowering lowering(function, kept_apart);
    if (!lowering.has_too_many_boxes()) return lowering.take();
  }
}

}  // namespace weft::detail
