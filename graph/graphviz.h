#pragma once

#include <string>
#include <string_view>

namespace weft::detail {

// Someone else's text, to be shown as it is from within a quoted DOT label.
std::string escape_for_dot(std::string_view text);

// Has Graphviz lay out `dot` as `format`, and replaces the file at `path` only with a whole
// picture.
void run_graphviz(std::string_view dot, std::string_view format, const std::string& path);

}  // namespace weft::detail
