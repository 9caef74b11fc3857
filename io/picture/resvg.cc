#include "weft/io/picture/resvg.h"

#include <utility>

#include "weft/array/base/error.h"
#include "weft/system/program.h"

namespace weft::detail::picture {

std::string render_png(std::string_view svg) {
  constexpr Program kResvg = {.name = "resvg",
                              .variable = "WEFT_RESVG",
                              .package = "resvg (`conda install -c conda-forge resvg`)"};
  Drawing drawing = draw_with(kResvg, {"--resources-dir", ".", "-", "-c"}, svg);
  // Without a font, resvg leaves all text out and still succeeds.
  if (drawing.warnings.find("No match for") != std::string::npos) {
    throw IoError(
        "resvg found no font; install DejaVu Sans (`apt install fonts-dejavu-core`), or save SVG");
  }
  return std::move(drawing.picture);
}

}  // namespace weft::detail::picture
