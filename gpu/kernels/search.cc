#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/order.h"

namespace weft::detail::gpu {

void add(const SearchSorted& search, CommandList& list, const Pass& pass) {
  Dispatch dispatch(list, "search");
  const bool right = dispatch.option(search.right);
  const DType dtype = pass.arguments[0].dtype;
  const Layout& layout = pass.arguments[0].layout;
  const Elements sorted = dispatch.input(pass.reads[0], dtype, layout.offset);
  const Parameter length = dispatch.count(layout.shape[0]);
  const Stream values(dispatch, pass);

  generate(dispatch, pass.writes[0], int64, element_count(pass.domain), [&](Value index) {
    const Value wanted = key_of(values[index][0], dtype, Zeros::kEqual);
    const Value place = partition_point(0, length, [&](Value i) {
      const Value key = key_of(sorted.load(i), dtype, Zeros::kEqual);
      return right ? key <= wanted : key < wanted;
    });
    return convert(place, Type::kI64);
  });
}

}  // namespace weft::detail::gpu
