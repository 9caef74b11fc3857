#include "weft/array/cpu/codegen/lower/held_memory.h"

#include <algorithm>

namespace weft::detail::cpu::codegen {
namespace {

Place moved(Place place, int64_t bytes) {
  place.displacement += static_cast<int>(bytes);
  return place;
}

}  // namespace

int HeldMemory::add_buffer(const Place& start) {
  buffers_.push_back({start});
  return static_cast<int>(buffers_.size()) - 1;
}

Elements HeldMemory::read(const View& view) {
  const auto& [dtype, layout] = view.argument;
  Elements elements(element_count(layout.shape));
  if (elements.empty()) return elements;
  Buffer& buffer = buffers_[view.buffer];
  const Reach reach(layout);
  buffer.slots.resize(std::max<size_t>(buffer.slots.size(), (reach.high + 1) * dtype.itemsize()));
  const Layout runs = layout.collapsed();
  std::vector<int64_t> places(elements.size());
  std::vector<bool> is_wanted(reach.high + 1);
  for (int64_t i = 0; i < std::ssize(places); ++i) is_wanted[places[i] = runs.locate(i)] = true;
  for (int64_t place = reach.low; place <= reach.high; ++place) {
    const bool is_missing = !buffer.slots[place * dtype.itemsize()].element.vector;
    if (is_missing && is_wanted[place]) load(buffer, dtype, place, reach.high);
  }
  for (size_t i = 0; i < places.size(); ++i) {
    elements[i] = buffer.slots[places[i] * dtype.itemsize()].element;
  }
  return elements;
}

void HeldMemory::write(const View& view, const Elements& elements) {
  if (elements.empty()) return;
  const auto& [dtype, layout] = view.argument;
  std::vector<Slot>& slots = buffers_[view.buffer].slots;
  slots.resize(std::max<size_t>(slots.size(), (Reach(layout).high + 1) * dtype.itemsize()));
  const Layout runs = layout.collapsed();
  for (int64_t i = 0; i < std::ssize(elements); ++i) {
    const auto own = std::span(slots).subspan(runs.locate(i) * dtype.itemsize(), dtype.itemsize());
    clear(buffers_[view.buffer], own);
    own[0] = {elements[i], dtype, /*is_dirty=*/true};
  }
}

void HeldMemory::flush(const View& view) { store(buffers_[view.buffer], slots_in(view)); }

void HeldMemory::flush(int buffer) { store(buffers_[buffer], buffers_[buffer].slots); }

void HeldMemory::forget(const View& view) { clear(buffers_[view.buffer], slots_in(view)); }

// An array that lay there before may have had wider elements, of which one reaches in.
void HeldMemory::clear(Buffer& buffer, std::span<Slot> slots) {
  if (slots.empty()) return;
  std::ranges::fill(slots, Slot());
  const int64_t first = slots.data() - buffer.slots.data();
  for (int64_t start = first - first % 8; start < first; ++start) {
    if (start + buffer.slots[start].dtype.itemsize() > first) buffer.slots[start] = Slot();
  }
}

std::span<HeldMemory::Slot> HeldMemory::slots_in(const View& view) {
  const auto& [dtype, layout] = view.argument;
  if (element_count(layout.shape) == 0) return {};
  std::vector<Slot>& slots = buffers_[view.buffer].slots;
  // The loads of a pass with cuts reach out of bounds.
  const auto at = [&](int64_t place) {
    return slots.begin() + std::clamp<int64_t>(place * dtype.itemsize(), 0, std::ssize(slots));
  };
  const Reach reach(layout);
  return {at(reach.low), at(reach.high + 1)};
}

// One vector, from `place` to at most `last`.
void HeldMemory::load(Buffer& buffer, DType dtype, int64_t place, int64_t last) {
  Builder& builder = packing_.builder();
  const int count = std::min({packing_.bundle_size(), builder.lanes(lane_type(dtype)),
                              static_cast<int>(last + 1 - place)});
  const Bundle loaded =
      Lanes(builder, count).load(dtype, moved(buffer.start, place * dtype.itemsize()));
  for (int lane = 0; lane < count; ++lane) {
    Slot& slot = buffer.slots[(place + lane) * dtype.itemsize()];
    if (!slot.element.vector) slot = {{loaded.vectors[0], lane}, dtype};
  }
}

// Each run of dirty elements of one dtype goes together.
void HeldMemory::store(const Buffer& buffer, std::span<Slot> slots) {
  for (size_t first = 0; first < slots.size(); ++first) {
    if (!slots[first].is_dirty) continue;
    const DType dtype = slots[first].dtype;
    const auto itemsize = static_cast<size_t>(dtype.itemsize());
    Elements run;
    for (size_t i = first; i + itemsize <= slots.size(); i += itemsize) {
      if (!slots[i].is_dirty || slots[i].dtype != dtype) break;
      run.push_back(slots[i].element);
      slots[i].is_dirty = false;
    }
    if (run.empty()) continue;
    const int64_t start = &slots[first] - buffer.slots.data();
    for (size_t done = 0; const Bundle& bundle : packing_.pack(run, dtype)) {
      packing_.lanes_at(done, run.size())
          .store(bundle, moved(buffer.start, start + done * itemsize));
      done += packing_.bundle_size();
    }
  }
}

}  // namespace weft::detail::cpu::codegen
