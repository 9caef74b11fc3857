#pragma once

#include <string_view>
#include <utility>

#include "weft/array/base/op_scope.h"

namespace weft::detail {

// A copy of `name` that is never freed. Equal names share one.
const char* intern_name(std::string_view name);

// Names the cell of a network that this thread is calling, while it lives. The innermost wins.
class CellScope {
 public:
  // `name` is interned, or null for a cell that is no other's part.
  explicit CellScope(const char* name)
      : outer_(std::exchange(innermost_, name != nullptr ? name : innermost_)) {}
  CellScope(const CellScope&) = delete;
  CellScope& operator=(const CellScope&) = delete;
  ~CellScope() { innermost_ = outer_; }

  static const char* current() { return innermost_; }

 private:
  static constinit inline thread_local const char* innermost_ = nullptr;
  const char* outer_;
};

// The user's call that an operation is a part of. Either name may be null.
struct Origin {
  static Origin current() { return {OpScope::current(), CellScope::current()}; }

  const char* function = nullptr;
  const char* cell = nullptr;

  bool operator==(const Origin&) const = default;
};

// While it lives, new operations and errors count as parts of an earlier call. A transform opens
// one for each operation that it rewrites.
class OriginScope {
 public:
  explicit OriginScope(const Origin& origin) : function_(origin.function), cell_(origin.cell) {}

 private:
  OpScope::Suspension transform_;
  OpScope function_;
  CellScope cell_;
};

}  // namespace weft::detail
