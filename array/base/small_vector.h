#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

namespace weft::detail {

// A vector whose first `N` elements live inside it, so that the shapes and operand lists of an
// ordinary call never reach the allocator. Indices are signed, like axes.
template <class T, int N>
class SmallVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  // Not defaulted: value-initialisation would then clear the inline storage.
  SmallVector() {}  // NOLINT(modernize-use-equals-default)
  SmallVector(std::initializer_list<T> values) { append(values); }
  SmallVector(int count, const T& value) { resize(count, value); }
  SmallVector(const SmallVector& other) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      // A copy of a fixed size is a few instructions, and any vector has room for this many.
      if (other.size_ <= N) {
        std::memcpy(storage_, static_cast<const void*>(other.data_), sizeof storage_);
        size_ = other.size_;
        return;
      }
    }
    append(other);
  }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { destroy(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      destroy();
      take(other);
    }
    return *this;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](int64_t i) { return data_[i]; }
  const T& operator[](int64_t i) const { return data_[i]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  // The arguments must not refer to this vector's elements; those of push_back may.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    if (size_ == capacity_) grow();
    T* element = new (static_cast<void*>(data_ + size_)) T(std::forward<Arguments>(arguments)...);
    ++size_;
    return *element;
  }
  void push_back(T value) { emplace_back(std::move(value)); }
  void pop_back() { data_[--size_].~T(); }
  void clear() {
    while (size_ > 0) pop_back();
  }
  void resize(int count, const T& value) {
    while (size_ > count) pop_back();
    while (size_ < count) emplace_back(value);
  }
  template <class Range>
  void append(const Range& values) {
    for (const auto& value : values) emplace_back(value);
  }
  void insert_at(int position, T value) {
    push_back(std::move(value));
    for (int i = size_ - 1; i > position; --i) std::swap(data_[i], data_[i - 1]);
  }
  void erase_at(int position) {
    for (int i = position + 1; i < size_; ++i) data_[i - 1] = std::move(data_[i]);
    pop_back();
  }
  // What it holds outside itself.
  int64_t heap_bytes() const { return capacity_ > N ? capacity_ * int64_t{kElementSize} : 0; }
  bool contains(const T& value) const {
    for (const T& element : *this) {
      if (element == value) return true;
    }
    return false;
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    if (a.size_ != b.size_) return false;
    for (int i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }

 private:
  T* inline_data() { return reinterpret_cast<T*>(storage_); }

  void destroy() {
    clear();
    if (data_ != inline_data()) ::operator delete(static_cast<void*>(data_));
  }

  void move_elements_to(T* destination) {
    for (int i = 0; i < size_; ++i) {
      new (static_cast<void*>(destination + i)) T(std::move(data_[i]));
      data_[i].~T();
    }
  }

  void take(SmallVector& other) {
    data_ = inline_data();
    capacity_ = N;
    if (other.data_ == other.inline_data()) {
      other.move_elements_to(data_);
    } else {
      std::swap(capacity_, other.capacity_);
      data_ = std::exchange(other.data_, other.inline_data());
    }
    size_ = std::exchange(other.size_, 0);
  }

  [[gnu::noinline]] void grow() {
    T* larger = static_cast<T*>(::operator new(kElementSize * 2 * capacity_));
    move_elements_to(larger);
    if (data_ != inline_data()) ::operator delete(static_cast<void*>(data_));
    data_ = larger;
    capacity_ *= 2;
  }

  static constexpr size_t kElementSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  T* data_ = inline_data();
  int size_ = 0;
  int capacity_ = N;
  alignas(T) std::byte storage_[kElementSize * N];
};

}  // namespace weft::detail
