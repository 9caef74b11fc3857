#include "weft/array/schedule/words.h"

namespace weft::detail {

bool moves_whole_elements(const Primitive& primitive) {
  if (const Map* map = std::get_if<Map>(&primitive)) {
    return map->op == ScalarOp::kCopy || map->op == ScalarOp::kSelect;
  }
  if (const Scatter* scatter = std::get_if<Scatter>(&primitive)) {
    return scatter->combine == Combine::kSet;
  }
  return is<UpdateSlice, Concatenate, Gather, Transfer>(primitive);
}

bool takes_complex(const Primitive& primitive) {
  if (const Map* map = std::get_if<Map>(&primitive)) return acts_on_complex(map->op);
  const Scatter* scatter = std::get_if<Scatter>(&primitive);
  return scatter != nullptr ? scatter->combine == Combine::kAdd : is<Fft, HostCall>(primitive);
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

void split_into_words(Pass& pass, DType word) {
  pass.outputs[0] = split(pass.output(), word);
  const int64_t count = pass.output().layout.shape.back();
  // The domain of a gather or scatter is that of its indices, each of which now picks a row.
  // That of a transform counts numbers too.
  const bool is_indexed = is<Gather, Scatter, Fft>(pass.primitive);
  if (!is_indexed) pass.domain.push_back(count);
  for (Argument& argument : pass.arguments) {
    if (is_opaque(argument.dtype)) {
      argument = split(argument, word);
    } else if (!is_indexed) {
      // What a select's condition is computed from, which is the same for each word.
      argument.layout.shape.push_back(count);
      argument.layout.strides.push_back(0);
    }
  }
  for (Instruction& instruction : pass.program) {
    if (is_opaque(instruction.dtype)) instruction.dtype = word;
  }
}

}  // namespace weft::detail
