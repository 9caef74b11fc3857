#include "weft/array/context.h"

#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/types/message.h"

namespace weft {
namespace {

constexpr int kMaxThreads = 1024;

detail::Settings to_settings(const ContextOptions& options) {
  detail::Settings settings;
  settings.mode = options.mode;
  settings.precision = options.precision;
  if (options.device) settings.backend = &backend_of(*options.device);
  if (options.threads) {
    const int64_t threads = *options.threads;
    if (threads < 1 || threads > kMaxThreads) {
      throw ValueError(
          detail::message("threads must be from 1 to {}, got {}", kMaxThreads, threads));
    }
    settings.threads = static_cast<int>(threads);
  }
  return settings;
}

}  // namespace

Device detail::current_device() {
  Backend* chosen = chosen_backend();
  return chosen != nullptr ? Device(*chosen) : Device::cpu();
}

Context get_context() {
  return {detail::current_mode(), detail::current_device(), detail::current_precision(),
          detail::cpu::thread_count()};
}

void set_context(const ContextOptions& options) {
  detail::change_process_settings(to_settings(options));
}

ScopedContext::ScopedContext(const ContextOptions& options)
    : previous_(detail::change_thread_settings(to_settings(options))) {}

ScopedContext::~ScopedContext() { detail::restore_thread_settings(previous_); }

}  // namespace weft
