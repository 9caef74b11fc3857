#include "weft/gpu/passes/legalize.h"

#include "weft/gpu/passes/passes.h"

namespace weft::detail::gpu {

Shader legalize(const Shader& shader, const Capabilities& capabilities) {
  Shader result = fold_grid(shader);
  if (capabilities.float64) result = round_float64_by_addition(result);
  if (capabilities.may_regroup) result = prevent_regrouping(result);
  if (!capabilities.keeps_special_values) result = guard_special_values(result);
  result = capabilities.int64 ? extend_signs_by_shifting(result) : split_wide_integers(result);
  result = drop_dead_statements(result);
  // The steps above repeat much for such a device, whose compiler is mostly a browser's.
  return capabilities.may_regroup ? number_values(result) : result;
}

}  // namespace weft::detail::gpu
