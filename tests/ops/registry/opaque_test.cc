#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/registry/registry.h"

namespace weft::detail::registry {
namespace {

// What a required parameter gets when it is not the one under test.
Value plausible(const Parameter& parameter, const Array& array) {
  const Kinds kinds = parameter.kinds;
  if ((kinds & kInteger) != 0) return 1;
  if ((kinds & kArrays) != 0) return Value::list({array, array});
  if ((kinds & kArray) != 0) return array;
  if ((kinds & kFloat) != 0) return 0.5;
  if ((kinds & kDType) != 0) return array.dtype();
  if ((kinds & kString) != 0) return std::string("...");
  return Value::list({1, 1});
}

void compute(const Value& result) {
  if (const Array* array = result.if_array()) eval(*array);
  if (const std::vector<Value>* items = result.if_list()) std::ranges::for_each(*items, compute);
}

// Gives `opaque`, or its dtype, for parameter `tested`, and `other` for the other required arrays.
bool accepts(const Function& function, const Parameter& tested, const Array& opaque,
             const Array& other) {
  std::vector<Keyword> keywords;
  for (Parameter parameter : function.parameters) {
    const bool is_tested = parameter.name == tested.name;
    if (is_tested) parameter.kinds &= kArray | kArrays | kDType;
    if (is_tested || !parameter.default_value) {
      keywords.push_back({parameter.name, plausible(parameter, is_tested ? opaque : other)});
    }
  }
  try {
    compute(function({}, keywords));
    return true;
  } catch (const Error&) {
    return false;
  }
}

// Whether the function has a result for some opaque elements, given for a required parameter.
// Every other opaque argument is tried too, and may do anything but crash. So may complex numbers
// and strings, which some functions compute with.
bool takes_opaque_elements(const Function& function) {
  bool takes = false;
  for (const Parameter& parameter : function.parameters) {
    if ((parameter.kinds & (kArray | kArrays | kDType)) == 0) continue;
    const bool is_operand = !parameter.default_value && (parameter.kinds & kDType) == 0;
    for (const DType dtype : {"c8", "c16", "S1", "U3", "M8[s]", "V3", "V0"}) {
      for (const Shape& shape : {Shape(), Shape{0}, Shape{3}, Shape{3, 3}}) {
        const Array opaque = zeros(shape, dtype);
        for (const Array& other : {opaque, ones(shape, int32), ones(shape, float32)}) {
          takes |= accepts(function, parameter, opaque, other) && is_operand && opaque.size() > 0 &&
                   !is_complex(dtype) && !prim::is_string(dtype);
        }
      }
    }
  }
  return takes;
}

TEST(OpaqueSweepTest, OnlyFunctionsThatNeverComputeTakeOpaqueElements) {
  std::string taking;
  for (const auto& [name, function] : functions()) {
    if (takes_opaque_elements(function)) taking += name + ' ';
  }
  // `matrix_power` is here for the exponent 1, and `lexsort` and `pad` for arrays without axes.
  EXPECT_EQ(
      taking,
      "append array array_split array_str asarray atleast_1d atleast_2d atleast_3d block "
      "broadcast_arrays broadcast_to choose column_stack compress concat concatenate copy "
      "delete diag diag_indices_from diagonal dstack expand_dims extract fft.fftshift "
      "fft.ifftshift fill_diagonal flip fliplr flipud frombuffer full full_like hsplit hstack "
      "iscomplexobj isrealobj isscalar ix_ lexsort linalg.diagonal linalg.matrix_power "
      "linalg.matrix_transpose matrix_power matrix_transpose meshgrid moveaxis pad permute_dims "
      "ravel real_if_close repeat reshape resize result_type roll rollaxis rot90 size "
      "sliding_window_view split squeeze stack swapaxes take take_along_axis tile transpose "
      "tril_indices_from triu_indices_from unstack vsplit vstack ");
}

}  // namespace
}  // namespace weft::detail::registry
