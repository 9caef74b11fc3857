#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "weft/array/cpu/codegen/ir/frame.h"
#include "weft/array/cpu/codegen/ir/program.h"

namespace weft::detail::cpu::codegen {

// A program that has been printed and loaded.
class Code {
 public:
  Code(Program program, const Image& image, void* loaded);
  Code(const Code&) = delete;
  ~Code();

  const Program& program() const { return program_; }
  Entry entry() const { return entry_; }
  int frame_bytes() const { return frame_bytes_; }
  // All the memory that it takes, which `stats()` counts.
  int64_t bytes() const;

 private:
  Program program_;
  void* loaded_;
  size_t loaded_bytes_;
  Entry entry_;
  int frame_bytes_;
};

// The process keeps this much of the code that was asked for last.
inline constexpr int64_t kCodeCacheBytes = 8 << 20;

// Equal programs share their code. Null if the system refuses to run it. `name` is for profilers.
std::shared_ptr<const Code> code_for(Program program, std::string_view name);

}  // namespace weft::detail::cpu::codegen
