#pragma once

// Neural networks, with PyTorch's layouts, initial weights and defaults.

#include "weft/graph/nn/activations.h"    // IWYU pragma: export
#include "weft/graph/nn/attention.h"      // IWYU pragma: export
#include "weft/graph/nn/cell.h"           // IWYU pragma: export
#include "weft/graph/nn/functions.h"      // IWYU pragma: export
#include "weft/graph/nn/images.h"         // IWYU pragma: export
#include "weft/graph/nn/layers.h"         // IWYU pragma: export
#include "weft/graph/nn/normalization.h"  // IWYU pragma: export
#include "weft/graph/nn/optimizers.h"     // IWYU pragma: export
#include "weft/graph/nn/recurrent.h"      // IWYU pragma: export
#include "weft/graph/nn/replicas.h"       // IWYU pragma: export
#include "weft/graph/nn/train.h"          // IWYU pragma: export
