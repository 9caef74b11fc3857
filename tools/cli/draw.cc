#include "weft/tools/cli/draw.h"

#include "weft/array/base/op_scope.h"
#include "weft/io/pictures.h"
#include "weft/tools/cli/array_file.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {

void run(const Draw& draw) {
  const OpScope scope(draw.function.c_str());
  const Output output = binary_output(draw.output);
  Progress progress;
  progress.expect(2);
  const Array array = ArrayFile(Source{draw.input}).read_one(draw.key);
  progress.advance();
  if (draw.function == "rgb") rgb(array).save(output);
  if (draw.function == "chans") chans(array).save(output);
  if (draw.function == "plt") plt(array).save(output);
}

}  // namespace weft::detail::cli
