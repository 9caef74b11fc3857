#pragma once

#include <cstdint>

#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/interpreter/address.h"
#include "weft/array/types/layout.h"

namespace weft::detail::cpu {

// The matrices in the last two axes of an argument.
class Stack {
 public:
  explicit Stack(const Layout& layout)
      : leading_(layout.axes(0, layout.shape.size() - 2).collapsed()),
        row_stride_(layout.strides[layout.shape.size() - 2]),
        column_stride_(layout.strides.back()) {
    leading_.offset = layout.offset;
  }

  int64_t count() const { return element_count(leading_.shape); }

  template <class T>
  Matrix<T> at(int64_t index, const Address& address) const {
    return {reinterpret_cast<const T*>(address) + leading_.locate(index), row_stride_,
            column_stride_};
  }

 private:
  Layout leading_;
  int64_t row_stride_;
  int64_t column_stride_;
};

}  // namespace weft::detail::cpu
