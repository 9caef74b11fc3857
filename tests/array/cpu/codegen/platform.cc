#ifdef __wasm__

#include <emscripten.h>

#include "weft/system/os/code.h"

// clang-format off
EM_JS(void*, load_module, (const uint8_t* bytes, size_t size), {
  const module = new WebAssembly.Module(HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + size));
  const env = {memory: wasmMemory, table: wasmTable};
  return addFunction(new WebAssembly.Instance(module, {env}).exports.run);
});
EM_JS(void, unload_module, (void* entry), { removeFunction(entry); });
// clang-format on

[[maybe_unused]] const auto kLoader = weft::detail::os::module_loader = {
    [](const uint8_t* bytes, size_t size) { return load_module(bytes, size); },
    [](void* entry) { unload_module(entry); }};

#else

#include <sys/mman.h>

#include "weft/array/ir/buffer.h"
#include "weft/system/os/memory.h"

namespace weft::detail {
namespace {

constexpr int64_t kPage = 4096;

// A temporary of wider elements may lie in a result, and the sanitizers insist that it is aligned.
#if __has_feature(undefined_behavior_sanitizer)
constexpr int64_t kAlignment = 8;
#else
constexpr int64_t kAlignment = 1;
#endif

// Reading or writing a byte past its end is a fault.
class GuardedBuffer final : public Buffer {
 public:
  GuardedBuffer(std::byte* pages, int64_t usable, int64_t bytes)
      : Buffer(pages + (usable - bytes) / kAlignment * kAlignment, bytes, Owner::kWeft),
        pages_(pages),
        usable_(usable) {
    mprotect(pages + usable, kPage, PROT_NONE);
  }
  ~GuardedBuffer() override { os::unmap(pages_, usable_ + kPage); }

 private:
  std::byte* pages_;
  int64_t usable_;
};

}  // namespace

// The linker sends the calls of `cpu::allocate` here.
BufferRef allocate_guarded(int64_t bytes) asm("__wrap_" ALLOCATE);
BufferRef allocate_guarded(int64_t bytes) {
  const int64_t usable = (bytes + kPage - 1) / kPage * kPage;
  auto* pages = static_cast<std::byte*>(os::map_zeros(usable + kPage));
  return BufferRef::adopt(new GuardedBuffer(pages, usable, bytes));
}

}  // namespace weft::detail

#endif
