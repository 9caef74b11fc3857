#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/base/ref.h"
#include "weft/array/watch.h"

// A plan holds the values of the arrays that its function captured, and so is right only while
// those variables stay as they were. Each that is read during the trace gets a watchpoint, which
// fires when the variable is written or dropped.
namespace weft::detail {

void retain(Watchpoint* watchpoint);
void release(Watchpoint* watchpoint);

// How much a call had to do with a variable, from least to most.
enum class VariableUse : uint8_t { kLifetime, kRead, kWrite };

// The variables that one call of a function used.
class Captures {
 public:
  // Looks at what the call left behind, once its temporaries are gone. The next call would find
  // that there, as it does a static, and so could do something else.
  void settle(bool kept_a_traced_array);

  // Whether another call might find other values, or must repeat a write of this one.
  bool changed() const;

 private:
  friend class CaptureScope;
  friend class Watch;

  struct Capture {
    Ref<Watchpoint> watchpoint;
    // The call made it. It may be a cache that the next call reads, but if it is dropped it was a
    // temporary: in JavaScript those outlive the call.
    bool is_local;
    VariableUse use;
  };

  void forget_spent_locals();

  std::vector<Capture> captures_;
  bool has_side_effect_ = false;
  VariableUse use_of_temporaries_ = VariableUse::kLifetime;
};

// While it lives, notes whether this thread writes a variable that is older than it is. A use of
// the value of a State is a use of that, as it is in a CaptureScope.
class WriteDetector {
 public:
  WriteDetector();
  WriteDetector(const WriteDetector&) = delete;
  WriteDetector& operator=(const WriteDetector&) = delete;
  ~WriteDetector();

  bool saw_write() const { return saw_write_; }

 private:
  friend class Watch;

  uintptr_t start_;
  WriteDetector* outer_;
  bool saw_write_ = false;
};

// While it lives, adds the variables that this thread uses to `captures`.
class CaptureScope {
 public:
  explicit CaptureScope(Captures& captures);
  CaptureScope(const CaptureScope&) = delete;
  CaptureScope& operator=(const CaptureScope&) = delete;
  ~CaptureScope();

  // Sets the scope and any WriteDetector aside: around uses that are not the function's own.
  class Suspension {
   public:
    Suspension();
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    ~Suspension();

   private:
    CaptureScope* scope_;
    WriteDetector* detector_;
  };

  // Declares that the function, if one is being traced, does what no plan could repeat.
  static void note_side_effect();

  // Declares that it uses what plans read afresh, and so depends only on that staying alive.
  static void note_lifetime(const Watch& lifetime);

  // Declares that what it made and leaves behind is garbage, unless it was used for more than this.
  static void note_temporaries(VariableUse use);

 private:
  friend class Watch;

  void add(Watchpoint& watchpoint, VariableUse use);

  Captures& captures_;
  uintptr_t start_;
  CaptureScope* outer_;
  VariableUse use_of_read_ = VariableUse::kRead;
};

}  // namespace weft::detail
