#include "weft/gpu/runtime/fault.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <iterator>
#include <utility>

namespace weft::detail::gpu {
namespace {

std::atomic<uint64_t> pending_checks = 0;

std::array<uint32_t, FaultRecord::kWords> verdict(const PendingChecks& pending) {
  std::array<uint32_t, FaultRecord::kWords> words;
  std::memcpy(words.data(), pending.record->bytes().data(), sizeof words);
  return words;
}

void throw_if_failed(const PendingChecks& pending) {
  const auto words = verdict(pending);
  if (words[FaultRecord::kFound] == 0) return;
  const uint64_t value =
      uint64_t{words[FaultRecord::kValueHigh]} << 32 | words[FaultRecord::kValueLow];
  pending.checks[words[FaultRecord::kCheck]]->fail(static_cast<int64_t>(value));
}

}  // namespace

PendingChecks::PendingChecks(std::vector<std::shared_ptr<const RangeCheck>> checks,
                             std::shared_ptr<Readback> record)
    : checks(std::move(checks)), record(std::move(record)), number(pending_checks++) {}

void DeferredErrors::add(const DeferredErrors& others) {
  if (!failed_) failed_ = others.failed_;
  const auto own = std::exchange(open_, {});
  std::ranges::set_union(own, others.open_, std::back_inserter(open_), {}, &PendingChecks::number,
                         &PendingChecks::number);
  // Verdicts arrive in order.
  auto oldest = open_.begin();
  for (; !failed_ && oldest != open_.end() && (*oldest)->record->ready(); ++oldest) {
    if (verdict(**oldest)[FaultRecord::kFound] != 0) failed_ = *oldest;
  }
  open_.erase(open_.begin(), failed_ ? open_.end() : oldest);
}

void DeferredErrors::settle() const {
  if (failed_) throw_if_failed(*failed_);
  for (const auto& pending : open_) throw_if_failed(*pending);
}

}  // namespace weft::detail::gpu
