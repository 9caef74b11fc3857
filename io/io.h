#pragma once

// Arrays in files, their checksums, and summaries and pictures of them.

#include "weft/io/digest.h"       // IWYU pragma: export
#include "weft/io/image.h"        // IWYU pragma: export
#include "weft/io/npy.h"          // IWYU pragma: export
#include "weft/io/npz.h"          // IWYU pragma: export
#include "weft/io/pictures.h"     // IWYU pragma: export
#include "weft/io/safetensors.h"  // IWYU pragma: export
#include "weft/io/summary.h"      // IWYU pragma: export
#include "weft/io/text.h"         // IWYU pragma: export
