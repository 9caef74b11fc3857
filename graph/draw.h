#pragma once

#include <string>

#include "weft/array/array.h"

// Pictures of a computation graph. They run from left to right, with variables light blue,
// constants orange and operations violet, and give each node's name, shape and dtype.
namespace weft {

// The graph of `a` in Graphviz's DOT language. A name is cut after 100 characters, and control
// characters and bytes that are not UTF-8 are replaced.
std::string to_dot(const Array& a);

// Draws the graph of `a` to `path`, which ends in ".svg" or ".png". This runs Graphviz: the program
// that the environment variable WEFT_DOT names, or else `dot` on the PATH. If that fails, it is an
// IoError and an earlier file stays as it was. Over 10,000 nodes are a ValueError.
void draw_graph(const Array& a, const std::string& path);

}  // namespace weft
