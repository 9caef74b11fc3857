#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "weft/ops/registry/function.h"

// The table of functions, for callers that know a function only by its name.
namespace weft::detail::registry {

using Table = std::map<std::string, Function, std::less<>>;

// Every function whose row is linked, by name.
const Table& functions();

// An unknown name is a ValueError that suggests the nearest.
const Function& find(std::string_view name);

// For `add_row`, before main starts.
void add(Function function);

}  // namespace weft::detail::registry
