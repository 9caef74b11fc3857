#include "weft/tools/cli/convert.h"

#include <cctype>

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"
#include "weft/io/npy.h"
#include "weft/io/safetensors.h"
#include "weft/io/table/read.h"
#include "weft/tools/cli/array_file.h"
#include "weft/tools/cli/csv.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

std::string output_format(const Convert& convert) {
  if (convert.format) return *convert.format;
  if (convert.output == kStandardStream) return "csv";
  std::string path = convert.output;
  for (char& c : path) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const std::string format : {"npy", "npz", "safetensors", "csv"}) {
    if (path.ends_with('.' + format)) return format;
  }
  throw ValueError(
      message("'{}' does not end in .npy, .npz, .safetensors or .csv; name a format with --to",
              convert.output));
}

Array read_table(Source& source, const LoadtxtOptions& options, Progress& progress) {
  const io::Table table = io::read_table(source.input(), options);
  if (table.values.size() == 0) throw IoError(message("{}: there is no data", source.name()));
  for (const std::string& guess : table.guesses) {
    progress.interrupt([&] { report(message("{}: guessed that {}", source.name(), guess)); });
  }
  return io::arrange_axes(table.values, options);
}

ArrayMap read_arrays(const Convert& convert, bool needs_one, Progress& progress) {
  Source source(convert.input);
  if (source.format() == Source::Format::kOther) {
    return {{convert.key.value_or("arr_0"), read_table(source, convert.table, progress)}};
  }
  if (convert.table_flag) {
    throw ValueError(
        message("{} is for text, which {} is not", *convert.table_flag, source.name()));
  }
  const ArrayFile file(std::move(source), {.max_bytes = convert.table.max_bytes});
  if (!convert.key && !needs_one) return file.read_all(progress);
  return {{convert.key.value_or("arr_0"), file.read_one(convert.key)}};
}

}  // namespace

void run(const Convert& convert) {
  const OpScope scope("convert");
  const std::string format = output_format(convert);
  Progress progress;
  progress.expect(1);  // Writing comes after the members are read.
  const ArrayMap arrays = read_arrays(convert, format == "npy", progress);
  const auto write = [&] {
    if (format == "npy") save(binary_output(convert.output), arrays.begin()->second);
    if (format == "npz") savez(binary_output(convert.output), Members(arrays));
    if (format == "safetensors") save_safetensors(binary_output(convert.output), arrays);
    if (format == "csv") write_csv(convert.output, arrays);
  };
  if (convert.output == kStandardStream && prints_to_terminal()) {
    progress.interrupt(write);
  } else {
    write();
  }
}

}  // namespace weft::detail::cli
