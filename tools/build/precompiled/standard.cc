// For the sources that //array itself needs.

#include "weft/tools/build/precompiled/standard.h"
