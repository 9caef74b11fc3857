#include "weft/tools/cli/hash.h"

#include <iostream>

#include "weft/array/base/op_scope.h"
#include "weft/io/digest.h"
#include "weft/tools/cli/array_file.h"

namespace weft::detail::cli {
namespace {

std::string digest_of(const std::string& path) {
  Progress progress;
  progress.expect(1);  // Hashing comes after the members are read.
  return digest(Members(ArrayFile(Source{path}).read_all(progress)));
}

// sha256sum escapes three characters in a name, and then starts the line with a backslash.
std::string checksum_line(const std::string& digest, const std::string& path) {
  std::string name;
  for (const char c : path) {
    const size_t special = std::string_view("\\\n\r").find(c);
    name += special == std::string_view::npos ? std::string{c} : std::string{'\\', "\\nr"[special]};
  }
  return (name == path ? "" : "\\") + digest + "  " + name;
}

}  // namespace

ExitStatus print_digests(std::span<const std::string> paths) {
  const OpScope scope("hash");
  ExitStatus status = ExitStatus::kSuccess;
  for (const std::string& path : paths) {
    try {
      const std::string line = checksum_line(digest_of(path), path);
      std::cout << (prints_to_terminal() ? printable(line) : line) << '\n';
    } catch (const Error& error) {
      report(error.what());
      status = ExitStatus::kError;
    }
  }
  return status;
}

}  // namespace weft::detail::cli
