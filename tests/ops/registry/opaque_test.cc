#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "weft/array/array.h"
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
// Every other opaque argument is tried too, and may do anything but crash.
bool takes_opaque_elements(const Function& function) {
  bool takes = false;
  for (const Parameter& parameter : function.parameters) {
    if ((parameter.kinds & (kArray | kArrays | kDType)) == 0) continue;
    const bool is_operand = !parameter.default_value && (parameter.kinds & kDType) == 0;
    for (const DType dtype : {"c8", "c16", "S1", "U3", "M8[s]", "V3", "V0"}) {
      for (const Shape& shape : {Shape(), Shape{0}, Shape{3}, Shape{3, 3}}) {
        const Array opaque = zeros(shape, dtype);
        for (const Array& other : {opaque, ones(shape, int32), ones(shape, float32)}) {
          takes |= accepts(function, parameter, opaque, other) && is_operand && opaque.size() > 0;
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
  // `matrix_power` is here for the exponent 1, and `pad` for an array without axes.
  EXPECT_EQ(
      taking,
      "append array array_split array_str asarray atleast_1d atleast_2d atleast_3d "
      "broadcast_arrays broadcast_to choose column_stack concatenate copy diag diagonal dstack "
      "expand_dims flip fliplr flipud full full_like hsplit hstack isscalar ix_ "
      "linalg.diagonal linalg.matrix_power linalg.matrix_transpose "
      "matrix_power meshgrid moveaxis pad ravel repeat reshape result_type "
      "roll rollaxis rot90 size sliding_window_view split squeeze stack swapaxes take "
      "take_along_axis tile transpose tril_indices_from triu_indices_from vsplit vstack ");
}

}  // namespace
}  // namespace weft::detail::registry
