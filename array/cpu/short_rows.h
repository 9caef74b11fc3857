#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "weft/array/cpu/codegen/tiering.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail::cpu {

// Generated code for a kernel over many rows of a few elements, as of n x 3 arrays. All its passes
// are unrolled into one program, whose lanes are rows.
class ShortRows {
 public:
  enum class Outcome : uint8_t { kRan, kNotYet, kNever };

  // Null unless the kernel has such rows. It outlives the result.
  static std::unique_ptr<const ShortRows> of(const Kernel& kernel);

  ShortRows(const Kernel& kernel, int64_t work, int64_t instructions);
  ~ShortRows();

  Outcome try_to_run(std::span<const Binding> buffers) const;

 private:
  struct Unrolled;

  std::unique_ptr<const Unrolled> generate(const codegen::Target& target) const;

  const Kernel& kernel_;
  int64_t work_;
  codegen::Tiering<Unrolled> tiering_;
};

}  // namespace weft::detail::cpu
