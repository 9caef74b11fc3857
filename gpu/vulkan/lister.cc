#include "weft/gpu/vulkan/lister.h"

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "weft/array/base/process_mutex.h"
#include "weft/gpu/backend.h"
#include "weft/gpu/vulkan/card.h"
#include "weft/gpu/vulkan/driver.h"
#include "weft/gpu/vulkan/loader.h"

namespace weft::detail::gpu::vulkan {
namespace {

// A card and its present back end.
class Slot {
 public:
  explicit Slot(Card card) : card_(std::move(card)) {}

  Backend* backend() {
    if (VulkanDriver* driver = driver_; driver != nullptr && driver->is_lost()) {
      driver->close();  // Its successor may need the memory.
      driver_ = nullptr;
      backend_ = nullptr;
    }
    if (backend_ == nullptr) {
      backend_ = &GpuBackend::make("Vulkan", card_.name, card_.capabilities, [this] {
        auto driver = std::make_unique<VulkanDriver>(card_, connect(card_));
        driver_ = driver.get();
        return driver;
      });
    }
    return backend_;
  }

 private:
  const Card card_;
  Backend* backend_ = nullptr;
  std::atomic<VulkanDriver*> driver_ = nullptr;  // Null until the back end is used.
};

}  // namespace

std::vector<Backend*> list_backends() {
  check_not_inherited();
  const std::lock_guard lock(process_mutex<Slot>());
  static auto* const slots = new std::list<Slot>;
  if (slots->empty()) {
    for (Card& card : find_cards()) slots->emplace_back(std::move(card));
  }
  std::vector<Backend*> backends;
  for (Slot& slot : *slots) backends.push_back(slot.backend());
  return backends;
}

}  // namespace weft::detail::gpu::vulkan
