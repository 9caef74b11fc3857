#pragma once

#include <string>
#include <utility>

#include "weft/array/array.h"

namespace examples {

// Labelled images.
struct Dataset {
  weft::Array images;  // float64, with a first axis that counts them.
  weft::Array labels;  // An integer for each image.
};

// Reads `images`, of any numeric dtype and trailing shape, and integer `labels` from an archive.
Dataset load_dataset(const std::string& path);

// The UCI handwritten digits that are built in with `program` (argv[0]): four fifths of them to
// train on, and the rest to test on.
std::pair<Dataset, Dataset> uci_digits(const std::string& program);

}  // namespace examples
