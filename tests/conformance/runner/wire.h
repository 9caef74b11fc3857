#pragma once

#include <iosfwd>

#include "weft/ops/registry/value.h"

// Values as bytes. harness/wire.py is the other end, and describes the format.
namespace weft::detail::conformance {

// Arrays are made on the context's device, in the layout that the sender asks for.
registry::Value receive(std::istream& stream);

void send(const registry::Value& value, std::ostream& stream);

}  // namespace weft::detail::conformance
