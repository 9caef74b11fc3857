#include "weft/gpu/runtime/fault.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace weft::detail::gpu {
namespace {

std::array<uint32_t, FaultRecord::kWords> verdict(const Inquiry& inquiry) {
  std::array<uint32_t, FaultRecord::kWords> words;
  std::memcpy(words.data(), inquiry.record->bytes().data(), sizeof words);
  return words;
}

void throw_if_failed(const Inquiry& inquiry) {
  const auto words = verdict(inquiry);
  if (words[FaultRecord::kFound] == 0) return;
  const uint64_t value =
      uint64_t{words[FaultRecord::kValueHigh]} << 32 | words[FaultRecord::kValueLow];
  inquiry.checks[words[FaultRecord::kCheck]]->fail(static_cast<int64_t>(value));
}

}  // namespace

void Doubts::add(const std::shared_ptr<const Inquiry>& inquiry) {
  if (failed_ || std::ranges::count(open_, inquiry) > 0) return;
  if (!inquiry->record->ready()) {
    open_.push_back(inquiry);
  } else if (verdict(*inquiry)[FaultRecord::kFound] != 0) {
    failed_ = inquiry;
  }
}

void Doubts::add(const Doubts& others) {
  // A buffer that is written in place again and again has to shed its own too.
  for (const auto& inquiry : std::exchange(open_, {})) add(inquiry);
  for (const auto& inquiry : others.open_) add(inquiry);
  if (!failed_) failed_ = others.failed_;
}

void Doubts::settle() const {
  if (failed_) throw_if_failed(*failed_);
  for (const auto& inquiry : open_) throw_if_failed(*inquiry);
}

}  // namespace weft::detail::gpu
