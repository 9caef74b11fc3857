#pragma once

#include <set>
#include <string>

namespace weft::testing {

// The functions that move no element, whatever the size of their input.
inline const std::set<std::string> kViews = {"array_split",
                                             "asarray",
                                             "atleast_1d",
                                             "atleast_2d",
                                             "atleast_3d",
                                             "broadcast_arrays",
                                             "broadcast_to",
                                             "diagonal",
                                             "dsplit",
                                             "expand_dims",
                                             "flip",
                                             "fliplr",
                                             "flipud",
                                             "hsplit",
                                             "isscalar",
                                             "ix_",
                                             "linalg.diagonal",
                                             "linalg.matrix_transpose",
                                             "matrix_transpose",
                                             "meshgrid",
                                             "moveaxis",
                                             "permute_dims",
                                             "ravel",
                                             "reshape",
                                             "rollaxis",
                                             "rot90",
                                             "sliding_window_view",
                                             "split",
                                             "squeeze",
                                             "swapaxes",
                                             "transpose",
                                             "unstack",
                                             "vsplit"};

}  // namespace weft::testing
