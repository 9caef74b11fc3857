#include "weft/gpu/kernels/epilogue.h"

#include "weft/gpu/scalar/cast.h"

namespace weft::detail::gpu {

Finish Finish::store(const BufferView& output) {
  return {plain_pass(Map{ScalarOp::kCopy}, output, output), output.buffer};
}

Epilogue::Epilogue(Dispatch& dispatch, const Finish& finish, DType dtype, int64_t row_length)
    : program_(dispatch, finish.map,
               [&](int argument) { return loader_for(dispatch, finish, argument, dtype); }),
      outputs_(dispatch, finish.map),
      walk_(dispatch, finish.map.domain, outputs_.after(program_.layouts())) {
  Shape shape = finish.map.domain;
  Layouts layouts = outputs_.after(program_.layouts());
  collapse(shape, layouts);
  const int64_t length = shape.back();
  takes_quads_ =
      dispatch.option(length % row_length == 0 || (row_length % kQuad == 0 && length % kQuad == 0));
  for (const Layout& layout : layouts) strides_.push_back(dispatch.word(layout.strides.back()));
}

Loader Epilogue::loader_for(Dispatch& dispatch, const Finish& finish, int argument,
                            DType dtype) const {
  if (finish.map.reads[argument] != finish.source) return nullptr;
  return [this, from = dispatch.option(dtype), to = finish.map.arguments[argument].dtype](
             Value, int lane) { return scalar::cast(elements_[lane], from, to); };
}

void Epilogue::store(Value index, Value element) const {
  elements_ = repeated(element);
  const Values places = walk_[index];
  outputs_.store(places, program_.at(places));
}

void Epilogue::store(Value index, Value count, const Quad& elements) const {
  if (!takes_quads_) {
    const QuadVariable rest(elements);
    return for_range(0, count, 1, [&](Value lane) { store(index + lane, rest.pop()); });
  }
  // The lanes past the count are computed too, and must pass the same checks.
  elements_[0] = elements[0];
  for (int lane = 1; lane < kQuad; ++lane) {
    elements_[lane] = select(lane < count, elements[lane], elements_[lane - 1]);
  }
  QuadWalk::Step step = {index, count, walk_[index], {}};
  for (const Parameter stride : strides_) step.strides.push_back(stride);
  outputs_.store(step, program_.quads(step));
}

}  // namespace weft::detail::gpu
