#include "weft/examples/dataset.h"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <memory>
#include <stdexcept>

#include "tools/cpp/runfiles/runfiles.h"
#include "weft/io/npz.h"
#include "weft/io/text.h"
#include "weft/ops/logic/classify.h"
#include "weft/ops/logic/truth.h"

namespace np = weft;

namespace examples {

Dataset load_dataset(const std::string& path) {
  const np::Npz archive = np::load_npz(path);
  const np::Array images = archive["images"];
  const np::Array labels = archive["labels"];
  const auto require = [&](bool holds, const std::string& problem) {
    if (!holds) throw std::runtime_error(fmt::format("{}: {}", path, problem));
  };
  require(labels.dtype().kind() == 'i' || labels.dtype().kind() == 'u',
          fmt::format("labels must be integers, not {}", labels.dtype().name()));
  require(images.ndim() > 0 && images.size() > 0, "there are no images");
  const int64_t count = images.shape(0);
  require(labels.size() == count && labels.ndim() > 0 && labels.shape(0) == count,
          fmt::format("unequal lengths: there are {} images, but the labels have shape {}", count,
                      fmt::streamed(labels.shape())));
  require(static_cast<bool>(np::all(np::isfinite(images))), "the images hold NaN or infinity");
  return {images.astype(np::float64), labels.reshape(count)};
}

std::pair<Dataset, Dataset> uci_digits(const std::string& program) {
  using bazel::tools::cpp::runfiles::Runfiles;
  std::string error;
  const std::unique_ptr<Runfiles> runfiles(Runfiles::Create(program, &error));
  if (runfiles == nullptr) throw std::runtime_error(error + "; give --data and --test");

  // Each row is 64 pixels and a label.
  const np::Array table = np::loadtxt(runfiles->Rlocation(UCI_DIGITS));
  const auto rows = [&](const np::Array& mask) {
    return Dataset{table(mask, np::slice(-1)).reshape({-1, 8, 8}),
                   table(mask, -1).astype(np::uint8)};
  };
  const np::Array held_out = np::arange(table.shape(0)) % 5 == 4;
  return {rows(!held_out), rows(held_out)};
}

}  // namespace examples
