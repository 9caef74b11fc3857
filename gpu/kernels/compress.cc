// The mask is packed into words, and their counts of ones are scanned. Any thread can then tell
// from two loads where a value goes.

#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {
namespace {

constexpr int kWordBits = 32;

void pack_mask(CommandList& list, int buffer, const Layout& layout, int packed, int counts) {
  Dispatch dispatch(list, "pack_mask");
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

void add(const Compress&, CommandList& list, const Pass& pass) {
  const int64_t word_count = ceil_divide(element_count(pass.domain), kWordBits);
  const int packed = list.temporary(word_count * uint32.itemsize());
  const int counts = list.temporary(word_count * uint32.itemsize());
  const int running_counts = list.temporary(word_count * uint32.itemsize());
  pack_mask(list, pass.reads[0], pass.arguments[0].layout, packed, counts);
  const Scan sum = {Reduction::kSum, 0};
  const Argument all = {uint32, Layout({word_count})};
  add(sum, list, plain_pass(sum, {counts, all}, {running_counts, all}));

  Dispatch dispatch(list, "compress");
  const Program program(dispatch, pass);
  const QuadWalk walk(dispatch, pass.domain, program.layouts());
  const Parameter steps = dispatch.count(walk.steps());
  const Elements words = dispatch.input(packed, uint32);
  const Elements ends = dispatch.input(running_counts, uint32);
  const Elements out = dispatch.output(pass.writes[0], pass.output().dtype);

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
