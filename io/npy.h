#pragma once

// NumPy's .npy files, which hold one array each.

#include <map>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"

namespace weft {

struct LoadOptions {
  KeywordsOnly _ = KeywordsOnly();
  // Maps a regular file instead of reading it. A write to the array copies it first.
  bool mmap = false;
};

// Writes the array in C order and little-endian, so equal arrays give equal bytes. The format has
// no bfloat16, which is a DTypeError.
void save(const Output& file, const ArrayLike& arr);

// Reads one array, and leaves a stream just behind it. Never unpickles.
Array load(const Input& file, const LoadOptions& options = {});

// Writes the arrays as the fields of one record array, sorted by name: record `i` holds row `i` of
// each. So there must be an array, none may be 0-d, and all must have the same first extent.
void save_records(const Output& file, const Named& arrays);

// Reads a record array, and gives each of its fields.
std::map<std::string, Array> load_records(const Input& file, const LoadOptions& options = {});

// Writes one .npy file after another, as repeated calls of `save` on one stream would.
void save_sequence(const Output& file, const Arrays& arrays);

// Reads arrays up to the end of the input, which may be empty but must not end inside one.
std::vector<Array> load_sequence(const Input& file);

}  // namespace weft
