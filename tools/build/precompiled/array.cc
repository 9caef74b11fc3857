// What most sources above //array need.

#include "weft/array/array.h"

#include "weft/array/prim.h"
#include "weft/tools/build/precompiled/standard.h"
