#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/picks.h"

namespace weft::detail::gpu {

void add(const Gather& gather, CommandList& list, const Pass& pass) {
  const DType dtype = pass.arguments[0].dtype;
  const Layout& layout = pass.arguments[0].layout;
  Dispatch dispatch(list, "gather");
  const Elements source = dispatch.input(pass.reads[0], dtype, layout.offset);
  const Picks picks(dispatch, pass, layout, gather.axis);
  const Layout slab =
      layout.axes(gather.axis + pass.results.size(), layout.shape.size()).collapsed();
  if (dispatch.option(slab.shape.back() == 1)) {
    return generate(dispatch, pass.writes[0], dtype, picks.size(),
                    [&](Value index) { return source.load(picks[index]); });
  }

  // Along a row of the slab, one index serves a whole quad.
  const int width = list.capabilities().step;
  const int64_t steps_in_row = ceil_divide(slab.shape.back(), width);
  const int64_t all_steps = picks.size() / slab.shape.back() * steps_in_row;
  const Parameter length = dispatch.count(slab.shape.back());
  const Parameter stride = dispatch.word(slab.strides.back());
  const Parameter in_row = dispatch.count(steps_in_row);
  const Parameter steps = dispatch.count(all_steps);
  const Elements out = dispatch.output(pass.writes[0], dtype);
  dispatch.run(dispatch.groups_for(all_steps), [&] {
    when(dispatch.worker() < steps, [&] {
      const Value row = dispatch.worker() / in_row;
      const Value column = (dispatch.worker() - row * in_row) * width;
      const Value index = row * length + column;
      const Value count = count_up_to(width, length - column);
      out.store_quad(index, 1, count, source.load_quad(picks[index], stride, count));
    });
  });
}

}  // namespace weft::detail::gpu
