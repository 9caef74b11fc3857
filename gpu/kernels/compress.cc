// The mask is packed into words, and their counts of ones are scanned. Any thread can then tell
// from two loads where a value goes.

#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {
namespace {

constexpr int kWordBits = 32;

void pack_mask(Runtime& runtime, const Buffer& buffer, const Layout& layout, Buffer& packed,
               Buffer& counts) {
  Dispatch dispatch(runtime, "pack_mask");
  const int64_t elements = element_count(layout.shape);
  const Parameter size = dispatch.count(elements);
  const Elements mask = dispatch.input(buffer, bool_, layout.offset);
  const Elements words = dispatch.output(packed, uint32);
  const Elements ones = dispatch.output(counts, uint32);

  dispatch.run(dispatch.groups_for(ceil_divide(elements, kWordBits)), [&] {
    const Value first = dispatch.worker() * kWordBits;
    when(first < size, [&] {
      const Value bits = lesser(size - first, kWordBits);
      const Variable word(0);
      for_range(0, bits, kQuad, [&](Value bit) {
        const Quad quad = mask.load_quad(first + bit, 1, lesser(bits - bit, kQuad));
        for (int i = 0; i < kQuad; ++i) word = word | convert(quad[i], Type::kU32) << (bit + i);
      });
      const Value kept = word & Value(~0U) >> (kWordBits - bits);
      words.store(dispatch.worker(), kept);
      ones.store(dispatch.worker(), builtin(Op::kCountBits, kept));
    });
  });
}

}  // namespace

void run(const Compress&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output) {
  const Shape shape = {ceil_divide(element_count(pass.domain), kWordBits)};
  const BufferRef packed = runtime.allocate(shape[0] * uint32.itemsize());
  const BufferRef counts = runtime.allocate(packed->bytes());
  const BufferRef running_counts = runtime.allocate(packed->bytes());
  pack_mask(runtime, *buffers[0], pass.arguments[0].layout, *packed, *counts);
  const Scan sum = {Reduction::kSum, 0};
  const Buffer* const summed[] = {counts.get()};
  run(sum, runtime, plain_pass(sum, {uint32, Layout(shape)}, uint32, shape), summed,
      *running_counts);

  Dispatch dispatch(runtime, "compress");
  const Program program(dispatch, pass, buffers);
  const QuadWalk walk(dispatch, pass.domain, program.layouts());
  const Parameter steps = dispatch.count(walk.steps());
  const Elements words = dispatch.input(*packed, uint32);
  const Elements ends = dispatch.input(*running_counts, uint32);
  const Elements out = dispatch.output(output, pass.output().dtype);

  dispatch.run(dispatch.groups_for(walk.steps()), [&] {
    when(dispatch.worker() < steps, [&] {
      const QuadWalk::Step step = walk[dispatch.worker()];
      program.for_each(step, [&](Value lane, const Values& results) {
        const Value index = step.index + lesser(lane, step.count - 1);
        const Value onward = words.load(index / kWordBits) >> index % kWordBits;
        const Value place = ends.load(index / kWordBits) - builtin(Op::kCountBits, onward);
        when(lane < step.count && (onward & 1) != 0, [&] { out.store(place, results[0]); });
      });
    });
  });
}

}  // namespace weft::detail::gpu
