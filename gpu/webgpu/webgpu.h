#pragma once

#include <optional>
#include <string>

#include "weft/array/array.h"
#include "weft/gpu/runtime/fault.h"
#include "weft/gpu/webgpu/imports.h"

// What the npm package needs to offer WebGPU.
namespace weft::detail::gpu::webgpu {

// Those of a GPUDevice.
struct Limits {
  int threads;
  int shared_bytes;
  int bindings;
  int64_t binding_bytes;
  int64_t binding_alignment;
};

// A device that computes through `queue`. The first is named "WebGPU", the next "WebGPU:1", and so
// on. `Device::gpu()` is the latest.
Device open(js::Handle queue, std::string description, const Limits& limits);

// The elements of an array that is on a WebGPU device, in C order and in a range that suits a
// storage binding. They stay as they are while this lives.
class Loan {
 public:
  // Computes the array, and submits the work.
  explicit Loan(const Array& array);

  js::Handle queue() const { return queue_; }
  // Nothing for an empty array.
  std::optional<js::Range> range() const;

  // Throws if the work met a value out of range. Await the queue first.
  void check() const;

  // The array on the CPU, from the `bytes` that JavaScript has read in the range.
  Array arrived(const Array& bytes) const;

 private:
  Array elements_;
  js::Handle queue_;
  DeferredErrors deferred_errors_;
};

}  // namespace weft::detail::gpu::webgpu
