#include "weft/array/array.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

using Operand = const ArrayLike&;

#define UNARY(name, op) add_row("operator." name, [](Operand x) { return op x; }, {"x"})

#define BINARY(name, op) \
  add_row("operator." name, [](Operand a, Operand b) { return a op b; }, {"a", "b"})

// An operator, and its compound forms on an array and on all of its elements through `at`.
#define ASSIGNABLE(name, op, compound)                             \
  BINARY(name, op);                                                \
  add_row("compound." name,                                        \
          [](Operand a, Operand b) {                               \
            Array whole = a.array();                               \
            Array selected = a.array();                            \
            whole compound b;                                      \
            selected.at(ellipsis) compound b;                      \
            return std::vector<Array>{whole, selected, a.array()}; \
          },                                                       \
          {"a", "b"})

const Rows kRows([] {
  UNARY("positive", +);
  UNARY("negative", -);
  UNARY("invert", ~);
  UNARY("logical_not", !);
  BINARY("equal", ==);
  BINARY("not_equal", !=);
  BINARY("less", <);
  BINARY("less_equal", <=);
  BINARY("greater", >);
  BINARY("greater_equal", >=);
  ASSIGNABLE("add", +, +=);
  ASSIGNABLE("subtract", -, -=);
  ASSIGNABLE("multiply", *, *=);
  ASSIGNABLE("divide", /, /=);
  ASSIGNABLE("remainder", %, %=);
  ASSIGNABLE("bitwise_and", &, &=);
  ASSIGNABLE("bitwise_or", |, |=);
  ASSIGNABLE("bitwise_xor", ^, ^=);
  ASSIGNABLE("left_shift", <<, <<=);
  ASSIGNABLE("right_shift", >>, >>=);
});

}  // namespace
}  // namespace weft::detail::registry
