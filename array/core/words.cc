#include "weft/array/core/words.h"

namespace weft::detail {

bool moves_whole_elements(const Primitive& primitive) {
  if (const Map* map = std::get_if<Map>(&primitive)) {
    return map->op == ScalarOp::kCopy || map->op == ScalarOp::kSelect;
  }
  if (const Scatter* scatter = std::get_if<Scatter>(&primitive)) {
    return scatter->combine == Combine::kSet;
  }
  return std::holds_alternative<UpdateSlice>(primitive) ||
         std::holds_alternative<Concatenate>(primitive) ||
         std::holds_alternative<Gather>(primitive) || std::holds_alternative<Transfer>(primitive);
}

Argument split(const Argument& argument, DType part) {
  const int64_t count = argument.dtype.itemsize() / part.itemsize();
  Layout layout = argument.layout;
  layout.offset *= count;
  for (int64_t& stride : layout.strides) stride *= count;
  layout.shape.push_back(count);
  layout.strides.push_back(1);
  return {part, std::move(layout)};
}

void split_into_words(Kernel& kernel) {
  const DType word = word_dtype(kernel.output.dtype.itemsize());
  kernel.output = split(kernel.output, word);
  const int64_t count = kernel.output.layout.shape.back();
  // The domain of a gather or scatter is that of its indices, each of which now picks a row.
  const bool is_indexed = std::holds_alternative<Gather>(kernel.primitive) ||
                          std::holds_alternative<Scatter>(kernel.primitive);
  if (!is_indexed) kernel.domain.push_back(count);
  for (Argument& argument : kernel.arguments) {
    if (is_opaque(argument.dtype)) {
      argument = split(argument, word);
    } else if (!is_indexed) {
      // What a select's condition is computed from, which is the same for each word.
      argument.layout.shape.push_back(count);
      argument.layout.strides.push_back(0);
    }
  }
  for (Instruction& instruction : kernel.program) {
    if (is_opaque(instruction.dtype)) instruction.dtype = word;
  }
}

}  // namespace weft::detail
