#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace weft::detail {

// While it lives, this thread rounds to nearest, keeps subnormals and traps on nothing, whatever
// the host program has chosen. Compilers move arithmetic on registers across a change of mode, so
// guard calls to kernels, not expressions.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(__x86_64__)
  StandardFloatMode() : saved_(_mm_getcsr()) {
    if (differs()) _mm_setcsr(_MM_MASK_MASK);
  }
  ~StandardFloatMode() {
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  // Writing the register stalls the pipeline; reading it does not.
  bool differs() const { return (saved_ & ~unsigned{_MM_EXCEPT_MASK}) != _MM_MASK_MASK; }

  unsigned saved_;
#else
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace weft::detail
