#pragma once

#include <utility>

#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu {

// Values of one type in a group's shared memory. The words of wide ones lie in separate planes, so
// that neighbours are in different banks.
class SharedArray {
 public:
  SharedArray(Type type, int size) : type_(type) {
    planes_.push_back(shared_memory(size));
    if (is_wide(type)) planes_.push_back(shared_memory(size));
  }

  // In one or two planes that it may share with others.
  SharedArray(Type type, SmallVector<MemoryId, 2> planes)
      : type_(type), planes_(std::move(planes)) {}

  Value operator[](Value index) const {
    Values words;
    for (const MemoryId plane : planes_) words.push_back(load(plane, index));
    return from_words(words, type_);
  }

  void set(Value index, Value value) const {
    const Values words = words_of(value.as(type_));
    for (int i = 0; i < planes_.size(); ++i) store(planes_[i], index, words[i]);
  }

 private:
  Type type_;
  SmallVector<MemoryId, 2> planes_;
};

}  // namespace weft::detail::gpu
