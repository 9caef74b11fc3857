#include "weft/tools/cli/info.h"

#include <iostream>

#include "weft/array/base/op_scope.h"
#include "weft/io/summary.h"
#include "weft/tools/cli/array_file.h"

namespace weft::detail::cli {

ExitStatus print_summaries(const std::string& path) {
  const OpScope scope("info");
  const ScopedDisplay display({.color = prints_in_color()});
  Progress progress;
  const ArrayFile file(Source{path});
  progress.expect(file.keys().size());
  ExitStatus status = ExitStatus::kSuccess;
  for (const std::string& key : file.keys()) {
    try {
      const std::string line = file.label(key) + summary(file.read(key));
      progress.interrupt([&] { std::cout << line << '\n'; });
    } catch (const Error& error) {
      progress.interrupt([&] { report(error.what()); });
      status = ExitStatus::kError;
    }
    progress.advance();
  }
  return status;
}

}  // namespace weft::detail::cli
