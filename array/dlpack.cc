#include "weft/array/dlpack.h"

#include <memory>
#include <span>
#include <utility>

#include "weft/array/base/op_scope.h"
#include "weft/array/borrow.h"
#include "weft/array/ir/node.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/types/message.h"

namespace weft {

using detail::message;
using detail::OpScope;

namespace {

constexpr std::pair<DType, DLDataTypeCode> kCodes[] = {
    {bool_, kDLBool},    {int8, kDLInt},      {int16, kDLInt},       {int32, kDLInt},
    {int64, kDLInt},     {uint8, kDLUInt},    {uint16, kDLUInt},     {uint32, kDLUInt},
    {uint64, kDLUInt},   {float16, kDLFloat}, {bfloat16, kDLBfloat}, {float32, kDLFloat},
    {float64, kDLFloat},
};

DLDataType to_data_type(DType dtype) {
  for (const auto& [known, code] : kCodes) {
    if (known != dtype) continue;
    return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * dtype.itemsize()), 1};
  }
  throw DTypeError(message("cannot export an array of dtype {}", dtype));
}

DType to_dtype(DLDataType type) {
  for (const auto& [dtype, code] : kCodes) {
    if (type.code == code && type.bits == 8 * dtype.itemsize() && type.lanes == 1) return dtype;
  }
  throw DTypeError(
      message("no dtype has type code {}, {} bits and {} lanes", type.code, type.bits, type.lanes));
}

// What an exported tensor points into. A buffer with a second reference is never written in place.
struct Export {
  detail::BufferRef buffer;
  detail::Layout layout;
  DLManagedTensorVersioned managed = {};  // NOLINT(bugprone-invalid-enum-default-initialization)
};

void run_deleter(DLManagedTensorVersioned* managed) {
  if (managed->deleter != nullptr) managed->deleter(managed);
}

detail::Layout layout_of(const DLTensor& tensor, DLPackVersion version, DType dtype) {
  if (tensor.ndim < 0 || tensor.ndim > detail::kMaxRank) {
    throw ValueError(
        message("the rank must be from 0 to {}, got {}", detail::kMaxRank, tensor.ndim));
  }
  // Before version 1.2, no strides meant C order.
  const bool lacks_strides = tensor.strides == nullptr && version.minor >= 2;
  if (tensor.ndim > 0 && (tensor.shape == nullptr || lacks_strides)) {
    throw ValueError(message("a tensor of rank {} needs a shape and strides", tensor.ndim));
  }
  const auto rank = static_cast<size_t>(tensor.ndim);
  const Shape shape = std::span(tensor.shape, rank);
  if (detail::checked_size(shape, dtype.itemsize()) > 0 && tensor.data == nullptr) {
    throw ValueError(message("a tensor of shape {} has no data", shape));
  }
  detail::Layout layout(shape);
  if (tensor.strides != nullptr) layout.strides = Shape(std::span(tensor.strides, rank));
  return layout;
}

}  // namespace

DLManagedTensorVersioned* to_dlpack(const Array& a) {
  const OpScope scope("to_dlpack");
  if (a.device() != Device::cpu()) {
    throw DeviceError(message("the array is on {}; call to(Device::cpu())", a.device().name()));
  }
  const DLDataType type = to_data_type(a.dtype());
  detail::Node* node = detail::node_of(a);
  detail::evaluate(node);
  auto* owner = new Export{node->buffer(), node->layout};
  owner->managed = {
      .version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
      .manager_ctx = owner,
      .deleter =
          [](DLManagedTensorVersioned* self) { delete static_cast<Export*>(self->manager_ctx); },
      .flags = DLPACK_FLAG_BITMASK_READ_ONLY,
      .dl_tensor = {.data = a.size() > 0 ? node->data() : nullptr,
                    .device = {kDLCPU, 0},
                    .ndim = a.ndim(),
                    .dtype = type,
                    .shape = owner->layout.shape.data(),
                    .strides = owner->layout.strides.data(),
                    .byte_offset = 0},
  };
  return &owner->managed;
}

Array from_dlpack(DLManagedTensorVersioned* managed) {
  const OpScope scope("from_dlpack");
  if (managed == nullptr) throw ValueError("the tensor is null");
  std::shared_ptr<DLManagedTensorVersioned> owner(managed, run_deleter);
  // Under another major version, only the deleter is sure to be where this one has it.
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    throw ValueError(
        message("needs DLPack {}, got version {}", DLPACK_MAJOR_VERSION, managed->version.major));
  }
  const DLTensor& tensor = managed->dl_tensor;
  if (tensor.device.device_type != kDLCPU) {
    throw DeviceError(message("needs a tensor in CPU memory, got device type {}",
                              static_cast<int>(tensor.device.device_type)));
  }
  const DType dtype = to_dtype(tensor.dtype);
  const detail::Layout layout = layout_of(tensor, managed->version, dtype);
  const auto* data = static_cast<const std::byte*>(tensor.data);
  // The deleter tells the producer when to free the memory, but not its user when to leave it
  // alone.
  return detail::borrow_host(
      data != nullptr ? data + tensor.byte_offset : nullptr, layout.shape, layout.strides, dtype,
      [owner]() mutable { owner.reset(); }, detail::Buffer::Owner::kVolatile);
}

}  // namespace weft
