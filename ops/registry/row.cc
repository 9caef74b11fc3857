#include "weft/ops/registry/row.h"

#include <algorithm>
#include <stdexcept>

#include "weft/array/types/message.h"
#include "weft/ops/registry/registry.h"

namespace weft::detail::registry {

Row::Row(std::string_view name, std::string_view signature, const std::vector<Kinds>& parameters,
         Kinds result, Value (*call)(const Arguments&)) {
  function_.name = name;
  if (const size_t scope = name.find("::"); scope != std::string_view::npos) {
    function_.name.replace(scope, 2, ".");
  }
  function_.result = result;
  function_.call = call;
  parse_signature(signature, parameters, function_);
}

Row::~Row() = default;

Row& Row::view() {
  function_.is_view = true;
  return *this;
}

Row& Row::shape_depends_on_data() {
  function_.shape_depends_on_data = true;
  return *this;
}

Row& Row::differentiable_only_in(std::initializer_list<std::string_view> parameters) {
  size_t found = 0;
  for (Parameter& parameter : function_.parameters) {
    parameter.differentiable = std::ranges::count(parameters, parameter.name) > 0;
    found += parameter.differentiable;
  }
  if (found != parameters.size()) {
    throw std::logic_error(message("the row of {} names a parameter it lacks", function_.name));
  }
  return *this;
}

Rows::Rows(std::initializer_list<Row> rows) {
  for (const Row& row : rows) add(row.function());
}

}  // namespace weft::detail::registry
