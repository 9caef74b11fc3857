#pragma once

#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weft/ops/registry/invoke.h"
#include "weft/ops/registry/signature.h"

// How a function enters the table. A file in rows/ holds those of one theme:
//
//   const Rows kRows = {
//       WEFT_ROW(sum, "a, axis=None, *, dtype=None, keepdims=False", ArrayLike, Axes, SumOptions),
//       WEFT_BINARY_ROW(less).not_differentiable(),
//   };
namespace weft::detail::registry {

using OptionalDType = std::optional<DType>;
using OptionalInt = std::optional<Int>;

class Row {
 public:
  Row(std::string_view name, std::string_view signature, const std::vector<Kinds>& parameters,
      Kinds result, Value (*call)(const Arguments&));
  ~Row();

  Row& view();
  Row& shape_depends_on_data();
  // Unless told otherwise, a function is differentiable in every array parameter.
  Row& differentiable_only_in(std::initializer_list<std::string_view> parameters);
  Row& not_differentiable() { return differentiable_only_in({}); }

  const Function& function() const { return function_; }

 private:
  Function function_;
};

// Adds rows to the table when the program starts.
struct Rows {
  Rows(std::initializer_list<Row> rows);
};

// The row of a lambda without captures. `Types` are those of its parameters, the options struct
// last. It does not compile unless the signature, the types and the lambda agree.
template <Signature kSignature, class... Types, class Callable>
Row row(std::string_view name, Callable /*callable*/) {
  using Taken = Parameters<kSignature.keywords, Types...>;
  using Result = std::invoke_result_t<Callable, const Types&...>;
  static_assert(Taken::kPositional == kSignature.positional, "one type for each parameter");
  static_assert((kResultKinds<Result> == kRecord) == (kSignature.results > 0),
                "a struct result, and no other, has its members named after ->");
  return Row(name, kSignature.text, Taken::kinds(), kResultKinds<Result>,
             [](const Arguments& arguments) {
               constexpr size_t kRequired = kSignature.positional - kSignature.optional;
               return call_shortest<Callable, Taken, kRequired, kSignature.results>(
                   arguments, Taken::read(arguments));
             });
}

}  // namespace weft::detail::registry

// The row of all the overloads of `weft::function`.
#define WEFT_ROW(function, signature, ...)                                            \
  ::weft::detail::registry::row<signature, __VA_ARGS__>(                              \
      #function, [](const auto&... values) -> decltype(::weft::function(values...)) { \
        return ::weft::function(values...);                                           \
      })

#define WEFT_UNARY_ROW(function) WEFT_ROW(function, "x, *, dtype=None", ArrayLike, UfuncOptions)
#define WEFT_BINARY_ROW(function) \
  WEFT_ROW(function, "x1, x2, *, dtype=None", ArrayLike, ArrayLike, UfuncOptions)
