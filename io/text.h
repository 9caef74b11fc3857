#pragma once

// Tables as text: CSV, and columns set apart by white space.

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/text_options.h"  // IWYU pragma: export

namespace weft {

// Reads what NumPy's `loadtxt` does, and also tables as spreadsheets save them, plain or gzipped.
// Whatever could mean two things is an IoError that gives the line, the column and the option that
// settles it. A stream is read to its end, or with `max_rows` some way past those rows.
Array loadtxt(const Input& fname, const LoadtxtOptions& options = {});

// Writes a vector as one column, or a matrix. With the default `fmt`, the text reads back with the
// same bits, except that every NaN is `nan`.
void savetxt(const Output& fname, const ArrayLike& x, const SavetxtOptions& options = {});

}  // namespace weft
