#pragma once

#include <map>
#include <string>

#include "weft/array/array.h"
#include "weft/tests/graph/control/program.h"

namespace weft::testing {

using Variables = std::map<std::string, Array>;

Names names_in(const Variables& variables);
Variables pick(const Variables& variables, const Names& names);
Variables floats_in(Variables variables);
Variables updated(Variables variables, const Variables& changes);

// A value for each variable, in the context's default dtypes. float32 holds them exactly.
Variables inputs_of(const Program& program);

// Each gives the variables after `block`, and draws from the global generator. The first uses scan,
// cond and the rest, and `block` must outlive any derivative of it. The second is plain C++.
Variables run_by_constructs(const Block& block, Variables variables);
Variables run_unrolled(const Block& block, Variables variables);

}  // namespace weft::testing
