#include "weft/array/prim/inspect.h"

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail::prim {

const Layout& layout_of(const Array& x) { return node_of(x)->layout; }

bool is_abstract(const Array& x) { return node_of(x)->abstract; }

bool is_inside_transform() { return ScopedTrace::any_open(); }

bool can_wait_for(Device device) { return backend_of(device).traits().can_wait; }

}  // namespace weft::detail::prim
