// What most tests need.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/tools/build/precompiled/standard.h"
