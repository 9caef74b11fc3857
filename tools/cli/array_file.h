#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/npz.h"
#include "weft/tools/cli/progress.h"
#include "weft/tools/cli/source.h"

namespace weft::detail::cli {

using ArrayMap = std::map<std::string, Array>;

// The arrays of an .npz, safetensors or .npy file, by key. Those of an .npy file, of which there is
// one unless it is a sequence, have the keys that `savez` would give them.
class ArrayFile {
 public:
  explicit ArrayFile(Source&& source, const LoadNpzOptions& options = {});

  // Sorted.
  const std::vector<std::string>& keys() const { return keys_; }
  bool contains(const std::string& key) const;

  // What goes before a line about an array: its key, unless it is alone in an .npy file.
  std::string label(const std::string& key) const;

  Array read(const std::string& key) const;
  ArrayMap read_all(Progress& progress) const;
  // With no key, the file must hold one array.
  Array read_one(const std::optional<std::string>& key) const;

 private:
  std::string name_;
  std::optional<Archive> archive_;
  ArrayMap sequence_;
  std::vector<std::string> keys_;
};

}  // namespace weft::detail::cli
