#include "weft/array/cpu/codegen/code_cache.h"

#include <atomic>
#include <cstdlib>
#include <string>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/base/fork.h"
#include "weft/array/base/lru_cache.h"
#include "weft/system/os/code.h"

#ifdef __x86_64__
#include "weft/array/cpu/codegen/x86/printer.h"
#else
#include "weft/array/cpu/codegen/wasm/printer.h"
#endif

namespace weft::detail::cpu::codegen {
namespace {

#ifdef __x86_64__
using x86::print;
#else
using wasm::print;
#endif

constexpr int64_t kPage = 4096;

using CodeRef = std::shared_ptr<const Code>;

bool wants_names() {
  const char* setting = std::getenv("WEFT_PERF_MAP");
  return setting != nullptr && std::string_view(setting) == "1";
}

}  // namespace

Code::Code(Program program, const Image& image, void* loaded)
    : program_(std::move(program)),
      loaded_(loaded),
      loaded_bytes_(image.bytes.size()),
      entry_(reinterpret_cast<Entry>(static_cast<std::byte*>(loaded) + image.entry)),
      frame_bytes_(image.frame_bytes) {
  counters.generated_kernels.add(1);
  counters.code_bytes.add(bytes());
}

Code::~Code() {
  counters.code_bytes.add(-bytes());
  os::unload_code(loaded_, loaded_bytes_);
}

int64_t Code::bytes() const {
  return static_cast<int64_t>((loaded_bytes_ / kPage + 1) * kPage +
                              program_.instructions.capacity() * sizeof(Instruction) +
                              program_.constants.capacity() * sizeof(uint32_t));
}

CodeRef code_for(Program program, std::string_view name) {
  static constinit std::atomic<bool> is_refused = false;
  auto& cache = lazy_global([] { return LruCache<CodeRef>(kCodeCacheBytes); });
  const uint32_t hash = hash_of(program);
  const auto matches = [&](const CodeRef& code) { return code->program() == program; };
  if (const CodeRef known = cache.find(hash, matches, std::identity())) return known;
  if (is_refused) return nullptr;

  const Image image = print(program);
  const auto [loaded, refuses] = os::load_code(image.bytes);
  if (refuses) is_refused = true;
  if (loaded == nullptr) return nullptr;
  auto code = std::make_shared<const Code>(std::move(program), image, loaded);
  if (wants_names()) os::name_code(loaded, image.bytes.size(), "weft::" + std::string(name));
  cache.add(hash, code->bytes(), code);
  return code;
}

}  // namespace weft::detail::cpu::codegen
