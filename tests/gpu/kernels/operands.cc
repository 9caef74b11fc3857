#include "weft/tests/gpu/kernels/operands.h"

#include "weft/array/prim.h"
#include "weft/array/schedule/backend.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;

// Its own inverse.
Array mirrored(Array x) {
  for (int axis = 0; axis < x.ndim(); ++axis) x = prim::flip_axis(x, axis);
  return x.T();
}

}  // namespace

Array on_gpu(const Array& host, Form form) {
  if (form == Form::kPlain) return host.to(Device::gpu());
  if (form == Form::kStrided) return mirrored(on_gpu(prim::copy(mirrored(host))));
  Random random(host.size());
  const Array choice = shaped(between<uint8_t>(random, host.size(), 0, 1), host.shape());
  return prim::select(on_gpu(choice.astype(bool_)), on_gpu(host), on_gpu(host, Form::kStrided));
}

int64_t compilations_of(const std::function<void()>& work) {
  const int64_t before = stats().compilations;
  work();
  return stats().compilations - before;
}

bool is_supported(DType dtype) {
  return dtype != float64 || backend_of(Device::gpu()).traits().has_float64;
}

}  // namespace weft::testing
