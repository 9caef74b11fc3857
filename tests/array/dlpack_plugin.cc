#include "weft/array/array.h"
#include "weft/array/dlpack.h"

// What dlpack_test.py calls. Each takes a tensor from NumPy, and gives one back.

extern "C" DLManagedTensorVersioned* transposed(DLManagedTensorVersioned* tensor) {
  return weft::to_dlpack(weft::from_dlpack(tensor).T());
}

extern "C" DLManagedTensorVersioned* doubled(DLManagedTensorVersioned* tensor) {
  weft::Array a = weft::from_dlpack(tensor);
  a += a;
  return weft::to_dlpack(a);
}
