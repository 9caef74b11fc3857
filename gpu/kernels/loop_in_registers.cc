// The step is unrolled into one program for each row. Its loads of the carry are variables, those
// of constants come before the loop, and those of slices are a step ahead of their use.

#include <utility>

#include "weft/array/schedule/unroll.h"
#include "weft/gpu/kernels/loop_step.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kMostPoints = 256;  // Of one pass, for one thread.

// The element of a buffer that an argument or an output has in each row, declared to a dispatch.
class Column {
 public:
  Column(Dispatch& dispatch, const LoopStep& step, int buffer, const Argument& argument,
         bool is_written)
      : elements_(is_written ? dispatch.output(buffer, argument.dtype, argument.layout.offset)
                             : dispatch.input(buffer, argument.dtype, argument.layout.offset)),
        stride_(dispatch.word(argument.layout.strides[0])),
        moves_(dispatch.option(step.cursors.contains(buffer))),
        advance_(dispatch.word(step.advance(buffer, argument.dtype))) {}

  bool moves() const { return moves_; }

  Value load(Value row, Value step) const { return elements_.load(place(row, step)); }
  // What all the rows have in common, the first of them stores.
  void store(Value row, Value step, Value element) const {
    when(row == 0 || stride_ != 0, [&] { elements_.store(place(row, step), element); });
  }

 private:
  Value place(Value row, Value step) const { return row * stride_ + step * advance_; }

  Elements elements_;
  Parameter stride_;
  bool moves_;
  Parameter advance_;
};

// The output that gives the next value of a load of the carry.
int successor_of(const Pass& pass, int argument) {
  int output = 0;
  while (pass.writes[output] != pass.reads[argument] ||
         pass.outputs[output] != pass.arguments[argument])
    ++output;
  return output;
}

void run(const Pass& pass, Dispatch& dispatch, const LoopStep& step,
         const LoopMethod::Repeat& repeat) {
  dispatch.option('r');
  // Each has a variable: first the carry, by the numbers of its outputs, and then the other loads.
  std::map<int, Column> loaded;
  std::vector<Column> stored;
  for (int i = 0; i < pass.outputs.size(); ++i) {
    const int buffer = pass.writes[i];
    const bool is_carried = dispatch.option(step.is_carry(buffer));
    if (is_carried)
      loaded.try_emplace(i, dispatch, step, buffer, pass.outputs[i], /*is_written=*/false);
    stored.emplace_back(dispatch, step, is_carried ? step.result_of(buffer) : buffer,
                        pass.outputs[i], /*is_written=*/true);
  }
  std::map<int, Variable> variables;
  const Program program(dispatch, pass, [&](int argument) -> Loader {
    const int buffer = pass.reads[argument];
    const int number = dispatch.option(step.is_carry(buffer) ? successor_of(pass, argument)
                                                             : pass.outputs.size() + argument);
    loaded.try_emplace(number, dispatch, step, buffer, pass.arguments[argument],
                       /*is_written=*/false);
    return [&variables, number](Value, int) { return variables.at(number).get(); };
  });
  const Walk walk(dispatch, pass.domain, program.layouts());
  const Parameter rows = dispatch.count(pass.domain[0]);

  dispatch.run(dispatch.groups_for(pass.domain[0]), [&] {
    const Value row = dispatch.worker();
    when(row < rows, [&] {
      for (const auto& [number, column] : loaded) variables.emplace(number, column.load(row, 0));
      const Values places = walk[row];
      const auto goes_on = [&] { return variables.at(0).get(); };
      repeat(goes_on, [&](Value taken, Value next) {
        std::map<int, Value> ahead;
        for (const auto& [number, column] : loaded) {
          if (column.moves()) ahead.emplace(number, column.load(row, next));
        }
        const Values results = program.at(places);
        for (const auto& [number, value] : ahead) variables.at(number) = value;
        for (int i = 0; i < results.size(); ++i) {
          if (variables.contains(i)) {
            variables.at(i) = results[i];
          } else {
            stored[i].store(row, taken, results[i]);
          }
        }
      });
      for (int i = 0; i < std::ssize(stored); ++i) {
        if (variables.contains(i)) stored[i].store(row, 0, variables.at(i));
      }
    });
  });
}

}  // namespace

std::optional<LoopMethod> loop_in_registers(const LoopStep& step) {
  for (const int64_t rows : row_counts(step.passes, kMostPoints)) {
    std::optional<Pass> pass =
        unroll(step.passes, rows, kMostPoints, [&](int buffer) { return buffer < step.inputs; });
    if (!pass) continue;
    const double work = work_of(*pass);
    return LoopMethod{work, work * static_cast<double>(rows),
                      std::bind_front(run, *std::move(pass))};
  }
  return std::nullopt;
}

}  // namespace weft::detail::gpu
