#pragma once

#include <filesystem>

#include "weft/examples/llama.h"

// A checkpoint is a folder with config.json, and either model.safetensors or shards that
// model.safetensors.index.json lists.
namespace examples {

void save_llama(const std::filesystem::path& folder, const Llama& model);
Llama load_llama(const std::filesystem::path& folder);

}  // namespace examples
