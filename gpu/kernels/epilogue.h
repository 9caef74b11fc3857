#pragma once

#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// What becomes of the elements that a kernel makes: a Map takes them as its loads of `source`,
// which it reads whole and in C order.
struct Finish {
  // They are only stored.
  static Finish store(const BufferView& output);

  Pass map;
  int source;
};

// A Finish, declared to a dispatch.
class Epilogue {
 public:
  // The elements are of `dtype`, and are rounded to that of the source. No quad leaves its row of
  // `row_length`, and each starts at a multiple of four in it.
  Epilogue(Dispatch& dispatch, const Finish& finish, DType dtype, int64_t row_length);
  Epilogue(const Epilogue&) = delete;

  // For element number `index`, or `count` of them from there.
  void store(Value index, Value element) const;
  void store(Value index, Value count, const Quad& elements) const;

 private:
  Loader loader_for(Dispatch& dispatch, const Finish& finish, int argument, DType dtype) const;

  mutable Quad elements_;  // Those that are being stored.
  Program program_;
  Outputs outputs_;
  Walk walk_;
  bool takes_quads_;                   // Whether each quad lies along one row of the map too,
  SmallVector<Parameter, 4> strides_;  // which has these.
};

}  // namespace weft::detail::gpu
