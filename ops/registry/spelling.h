#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weft::detail::registry {

// "; did you mean X?" for the candidate fewest edits away from `word`, or "" if there is none.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace weft::detail::registry
