#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "weft/array/cpu/codegen/lower/bundle.h"
#include "weft/array/cpu/codegen/lower/route.h"

namespace weft::detail::cpu::codegen {

// Computes on lists of elements that lie anywhere in vectors, by packing them into bundles.
class Packing {
 public:
  // A `bundle_size` of one keeps each element in a vector of its own, so that none is ever moved.
  explicit Packing(Builder& builder, int bundle_size = kMostLanes)
      : builder_(builder), bundle_size_(bundle_size) {}

  Builder& builder() const { return builder_; }
  int bundle_size() const { return bundle_size_; }

  // Those of the bundle that starts at element `first` of `count`.
  Lanes lanes_at(size_t first, size_t count) const;

  std::vector<Bundle> pack(std::span<const Element> elements, DType dtype) const;

  // `count` elements, of which number i has these bits.
  Elements constants(DType dtype, size_t count, FunctionRef<uint64_t(int i)> bits) const;
  Elements zeros(DType dtype, size_t count) const;

  // Applies a function to bundles from lists of one length. Its results are of the same dtype.
  Elements zip(DType dtype, std::initializer_list<std::span<const Element>> lists,
               FunctionRef<Bundle(const Lanes&, std::span<const Bundle>)> function) const;
  Elements zip(DType dtype, ScalarOp op, std::span<const Element> a,
               std::span<const Element> b) const;

  // Combines the later half of some rows of `width` elements into the earlier, until one is left.
  // The halves are those of the next power of two if it `pads`.
  Elements fold_halves(DType dtype, ScalarOp op, Elements rows, size_t width, bool pads) const;

 private:
  Builder& builder_;
  int bundle_size_;
};

}  // namespace weft::detail::cpu::codegen
