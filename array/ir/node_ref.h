#pragma once

#include "weft/array/base/ref.h"

namespace weft::detail {

// All that a public header needs to know of a node.
class Node;
void retain(Node* node);
void release(Node* node);
using NodeRef = Ref<Node>;

}  // namespace weft::detail
