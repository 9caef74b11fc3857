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

std::array<uint32_t, FaultRecord::kWords> verdict(const PendingCheck& pending) {
  std::array<uint32_t, FaultRecord::kWords> words;
  std::memcpy(words.data(), &pending.records->bytes()[pending.position * FaultRecord::kBytes],
              sizeof words);
  return words;
}

void throw_if_failed(const PendingCheck& pending) {
  const auto words = verdict(pending);
  if (words[FaultRecord::kFound] == 0) return;
  const uint64_t value =
      uint64_t{words[FaultRecord::kValueHigh]} << 32 | words[FaultRecord::kValueLow];
  pending.check->fail(static_cast<int64_t>(value));
}

}  // namespace

PendingCheck::PendingCheck(std::shared_ptr<const RangeCheck> check,
                           std::shared_ptr<Readback> records, int64_t position)
    : check(std::move(check)),
      records(std::move(records)),
      position(position),
      number(pending_checks++) {}

void DeferredErrors::add(const DeferredErrors& others) {
  if (!failed_) failed_ = others.failed_;
  const auto own = std::exchange(open_, {});
  std::ranges::set_union(own, others.open_, std::back_inserter(open_), {}, &PendingCheck::number,
                         &PendingCheck::number);
  // Verdicts arrive in order.
  auto oldest = open_.begin();
  for (; !failed_ && oldest != open_.end() && (*oldest)->records->ready(); ++oldest) {
    if (verdict(**oldest)[FaultRecord::kFound] != 0) failed_ = *oldest;
  }
  open_.erase(open_.begin(), failed_ ? open_.end() : oldest);
}

void DeferredErrors::settle() const {
  if (failed_) throw_if_failed(*failed_);
  for (const auto& pending : open_) throw_if_failed(*pending);
}

}  // namespace weft::detail::gpu
