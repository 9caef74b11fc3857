#include "weft/ops/registry/function.h"

#include <algorithm>

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"
#include "weft/ops/registry/spelling.h"

namespace weft::detail::registry {
namespace {

size_t position_of(const std::vector<Parameter>& parameters, std::string_view name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found != parameters.end()) return found - parameters.begin();
  std::vector<std::string_view> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &Parameter::name);
  throw ValueError(message("has no parameter {:?}{}", name, suggestion(name, names)));
}

}  // namespace

Arguments::Arguments(const Function& function, std::span<const Value> positional,
                     std::span<const Keyword> keywords)
    : function_(function), given_(function.parameters.size()) {
  const OpScope scope(function.name.c_str());
  const std::vector<Parameter>& parameters = function.parameters;
  const auto most = std::ranges::count(parameters, false, &Parameter::keyword_only);
  if (std::ssize(positional) > most) {
    throw ValueError(
        message("takes at most {} positional arguments, got {}", most, positional.size()));
  }
  for (size_t i = 0; i < positional.size(); ++i) given_[i] = &positional[i];
  for (const Keyword& keyword : keywords) {
    const Value*& slot = given_[position_of(parameters, keyword.name)];
    if (slot != nullptr) throw ValueError(message("got two values for {}", keyword.name));
    slot = &keyword.value;
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!given(i) && !parameters[i].default_value) {
      throw ValueError(message("needs a value for {}", parameters[i].name));
    }
  }
}

const Value& Arguments::operator[](size_t parameter) const {
  return given(parameter) ? *given_[parameter] : *function_.parameters[parameter].default_value;
}

}  // namespace weft::detail::registry
