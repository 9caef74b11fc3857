#pragma once

#include <optional>

#include "weft/array/base/settings.h"
#include "weft/array/device.h"
#include "weft/array/parameters.h"

namespace weft {

// Changes to the context. A field that is not named keeps its value.
struct ContextOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Mode> mode = none;
  std::optional<Device> device = none;  // Where new arrays are made.
  std::optional<Precision> precision = none;
  std::optional<Int> threads = none;  // From 1 to 1024. WEFT_THREADS sets the default.
};

// The settings in force, as `get_context` gives them.
struct Context {
  Mode mode;
  Device device;
  Precision precision;
  int threads;
};

// What a call from this thread would use now.
Context get_context();

// Changes the context of the whole process. A ScopedContext still wins while it lives.
void set_context(const ContextOptions& options);

// Changes the context of this thread until the end of the scope.
class ScopedContext {
 public:
  explicit ScopedContext(const ContextOptions& options);
  ScopedContext(const ScopedContext&) = delete;
  ScopedContext& operator=(const ScopedContext&) = delete;
  ~ScopedContext();

 private:
  detail::Settings previous_;
};

namespace detail {

Device current_device();

}  // namespace detail
}  // namespace weft
