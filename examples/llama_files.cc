#include "weft/examples/llama_files.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <string>

#include "weft/io/safetensors.h"

namespace examples {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LlamaConfig, vocab_size, hidden_size, intermediate_size,
                                   num_hidden_layers, num_attention_heads, num_key_value_heads,
                                   head_dim, max_position_embeddings, rms_norm_eps, rope_theta,
                                   tie_word_embeddings)

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr char kConfig[] = "config.json";
constexpr char kWeights[] = "model.safetensors";
constexpr char kIndex[] = "model.safetensors.index.json";

// What `read` makes of a JSON file. An error names the file.
template <class Read>
auto from_json_file(const fs::path& path, const Read& read) {
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot open it");
    return read(Json::parse(file));
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

LlamaConfig config_of(const Json& given) {
  Json all = {{"rms_norm_eps", 1e-6}, {"rope_theta", 10000}, {"tie_word_embeddings", false}};
  all.merge_patch(given);
  all.merge_patch(given.value("rope_parameters", Json::object()));
  // Any other value of these would give wrong logits without an error.
  const Json implemented = {{"model_type", "llama"},
                            {"hidden_act", "silu"},
                            {"rope_type", "default"},
                            {"rope_scaling", nullptr}};
  for (const auto& [key, value] : implemented.items()) {
    if (all.value(key, value) == value) continue;
    throw std::runtime_error(
        fmt::format("{} must be {}, got {}", key, value.dump(), all[key].dump()));
  }
  const int64_t heads = all.at("num_attention_heads");
  if (heads < 1) throw std::runtime_error("num_attention_heads must be positive");
  all.emplace("num_key_value_heads", heads);
  all.emplace("head_dim", all.at("hidden_size").get<int64_t>() / heads);
  return all.get<LlamaConfig>();
}

std::set<std::string> shards_of(const Json& index) {
  return {index.at("weight_map").begin(), index.at("weight_map").end()};
}

}  // namespace

void save_llama(const fs::path& folder, const Llama& model) {
  fs::create_directories(folder);
  np::save_safetensors(folder / kWeights, model.parameters(), {.metadata = {{"format", "pt"}}});
  Json config = model.config();
  config["model_type"] = "llama";
  std::ofstream file(folder / kConfig);
  if (!(file << config.dump(2) << '\n' << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write {}", (folder / kConfig).string()));
  }
}

Llama load_llama(const fs::path& folder) {
  Llama model(from_json_file(folder / kConfig, config_of));
  const bool is_sharded = !fs::exists(folder / kWeights) && fs::exists(folder / kIndex);
  nn::Parameters weights;
  for (const std::string& name :
       is_sharded ? from_json_file(folder / kIndex, shards_of) : std::set<std::string>{kWeights}) {
    for (const auto& [key, weight] : np::load_safetensors(folder / name, {.mmap = true})) {
      const bool is_derived = key.ends_with("rotary_emb.inv_freq") ||
                              (key == "lm_head.weight" && model.config().tie_word_embeddings);
      if (!is_derived) weights.emplace(key, weight);
    }
  }
  model.load_parameters(weights);
  return model;
}

}  // namespace examples
