#pragma once

namespace weft::detail {

// While it lives, this thread applies the operations of a traced function one by one, and never as
// a Call.
class InliningScope {
 public:
  InliningScope() { ++depth_; }
  InliningScope(const InliningScope&) = delete;
  InliningScope& operator=(const InliningScope&) = delete;
  ~InliningScope() { --depth_; }

  static bool any_open() { return depth_ > 0; }

 private:
  static constinit inline thread_local int depth_ = 0;
};

}  // namespace weft::detail
