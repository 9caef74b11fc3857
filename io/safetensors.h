#pragma once

// The safetensors format, in which the weights of neural networks are shipped.

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "weft/array/array.h"
#include "weft/io/archive.h"  // IWYU pragma: export
#include "weft/io/endpoints.h"

namespace weft {

struct SaveSafetensorsOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::map<std::string, std::string> metadata = {};
};

// Writes a file whose bytes depend only on the metadata, the keys, and the arrays' dtypes, shapes
// and values. The format has no complex128, strings, dates or records, which are a DTypeError.
void save_safetensors(const Output& file, const Named& arrays,
                      const SaveSafetensorsOptions& options = {});

struct LoadSafetensorsOptions {
  KeywordsOnly _ = KeywordsOnly();
  // Maps each array instead of reading it. The file must then not be changed in place.
  bool mmap = false;
  // A larger array is refused unless it is mapped. The default is the size of physical memory.
  std::optional<Int> max_bytes = none;
};

// An open safetensors file.
class Safetensors : public Archive {
 public:
  const std::map<std::string, std::string>& metadata() const& { return metadata_; }
  std::map<std::string, std::string> metadata() const&& { return metadata_; }

 private:
  friend Safetensors load_safetensors(const Input& file, const LoadSafetensorsOptions& options);

  Safetensors(Archive arrays, std::map<std::string, std::string> metadata)
      : Archive(std::move(arrays)), metadata_(std::move(metadata)) {}

  std::map<std::string, std::string> metadata_;
};

// Of a regular file this reads only the header, and checks that its entries cover the data exactly.
// Any other input is copied whole, so it need not outlive the call.
Safetensors load_safetensors(const Input& file, const LoadSafetensorsOptions& options = {});

}  // namespace weft
