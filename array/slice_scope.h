#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "weft/array/handle.h"

namespace weft::detail {

// While it lives, this thread computes one of `count` slices of a batch that all run the same code:
// an example under `vmap`, or a rank's shard. A generator asks which, so that each slice draws
// other numbers.
class SliceScope {
 public:
  // Calls `body` in such a scope. `index` is a 0-d uint64 on the CPU.
  //
  // A generator that `body` makes draws alike in every slice, as in a loop. But one that it also
  // keeps, such as a static, would be made only by the first. Then `body` is called again, and
  // finds it there.
  template <class Body>
  static auto run(const Array& index, int64_t count, const Body& body) {
    {
      const SliceScope scope(index, count);
      auto result = body();
      if (!scope.must_run_again()) return result;
    }
    const SliceScope scope(index, count);
    return body();
  }

  SliceScope(const SliceScope&) = delete;
  SliceScope& operator=(const SliceScope&) = delete;

  // Names the innermost scope, or is 0. Each has a greater id than all that opened before it.
  static uint64_t current_id();

  // A 0-d uint64 that differs between the slices of the open scopes whose ids are above `id`, and
  // is 0 for the first. None if there is no such scope.
  static std::optional<Array> position_since(uint64_t id);

  // What each state that is made now must hold for as long as it lives.
  static std::shared_ptr<const void> share_current();

 private:
  SliceScope(Array index, int64_t count);
  ~SliceScope();

  bool must_run_again() const;

  static constinit inline thread_local const SliceScope* innermost_ = nullptr;
  Array index_;
  int64_t count_;
  uint64_t id_;
  const SliceScope* outer_;
  // Shared with the states that were made in it, and with the scopes within it.
  std::shared_ptr<const void> share_;
  mutable bool drew_alike_ = false;
};

}  // namespace weft::detail
