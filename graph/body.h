#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <string_view>
#include <vector>

#include "weft/graph/flat_tree.h"
#include "weft/graph/rules/leaves.h"
#include "weft/graph/rules/staging.h"
#include "weft/graph/state_swapper.h"

// How the user's function of a loop or a branch is traced.
namespace weft::detail {

// The parameters, optimizers and generators that it used. Those that it writes become results, so a
// loop's draws are those that it would make if it were unrolled.
//
// A generator's counter cannot come back from the slices of `vmap`, which may take different
// numbers of steps, nor from a GPU that is not waited for. There the function gets a stream of its
// own.
class BodyStates {
 public:
  struct Entry {
    SwappedState swapped;
    Array given;  // What its placeholder stands for.
    bool is_own_stream;
  };

  // How often a function would run in plain code.
  enum class Runs : uint8_t { kOnce, kFixedTimes, kIfChosen };

  // Calls `function`, which is being traced by `staging`, and adds the states that it uses.
  std::span<Entry> watch(Staging& staging, Runs runs, const std::function<void()>& function);

  // Lets other threads trace again, and use the states that are only read.
  void end_tracing();

  // The results of a Loop or a Cond. Meanwhile the states that it hands back have no value.
  Leaves apply(const Primitive& primitive, LeafSpan operands);

  // Gives a state its value after the loop or branch.
  static void write_back(const Entry& entry, const Array& value);

 private:
  std::vector<StateLock> turns_;
  std::list<std::vector<Entry>> entries_;
};

// A number in a tree takes the default dtype.
Leaves as_plain_arrays(LeafSpan leaves);

// The one element of `predicate`, as a 0-d bool.
Array as_flag(const ArrayLike& predicate, const char* what);

// Throws unless the trees have the same form, shapes, dtypes and devices. Each has a name, such as
// "at the start", by which the error says where they differ, and `what` is the name of both.
struct NamedTree {
  const FlatTree& tree;
  std::string_view where;
};
void check_alike(std::string_view what, const NamedTree& a, const NamedTree& b);

// `next`, on the device of the state whose value it is to be, and checked against that.
Array next_state(const Array& state, const Array& next);

}  // namespace weft::detail
