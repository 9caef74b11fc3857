#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/dlpack.h"
#include "weft/array/wrap.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using testing::IsArray;

TEST(WrapTest, SharesTheMemory) {
  const std::vector<float> values = {0, 1, 2, 3, 4, 5};
  const Array a = wrap(std::span(values), {2, -1});
  EXPECT_THAT(a, IsArray(array({{0, 1, 2}, {3, 4, 5}}, float32)));
  EXPECT_EQ(a.span<float>().data(), values.data());
}

TEST(WrapTest, ReleasesOnceNoViewOrPendingWorkNeedsTheMemory) {
  std::vector<double> values(100'000, 2);
  int releases = 0;
  Array a = wrap(std::span(values), values.size(), [&] { ++releases; });
  Array view = a(slice(1, none));
  const Array pending = a * 3;
  a = Array();
  EXPECT_EQ(releases, 0);
  view = Array();
  EXPECT_EQ(releases, 0);
  EXPECT_EQ(pending.item<double>(7), 6);
  EXPECT_EQ(releases, 1);
}

TEST(WrapTest, WritesGoToACopy) {
  const std::function<void(Array&)> writes[] = {
      [](Array& a) { a.at(0) = 9; },
      [](Array& a) { a.at({0}) = 9; },
      [](Array& a) { a += 8; },
      [](Array& a) { a.edit<int32_t>([](std::span<int32_t> own) { own[0] = 9; }); },
  };
  for (const auto& write : writes) {
    int32_t values[] = {1, 1, 1};
    Array a = wrap(std::span(values), 3);
    write(a);
    EXPECT_EQ(a.item<int>(0), 9);
    EXPECT_THAT(values, Each(1));
  }
}

TEST(WrapTest, ShapeThatDoesNotFitThrowsAndReleases) {
  const float values[] = {1, 2, 3};
  int releases = 0;
  EXPECT_THROW(wrap(std::span(values), {2, 2}, [&] { ++releases; }), ShapeError);
  EXPECT_EQ(releases, 1);
}

TEST(ToDlpackTest, DescribesAViewWithoutCopying) {
  const Array base = arange(6, int16).reshape({2, 3});
  DLManagedTensorVersioned* managed = to_dlpack(base.T()(slice(none, none, -1)));
  const DLTensor& tensor = managed->dl_tensor;
  EXPECT_EQ(managed->version.major, 1U);
  EXPECT_EQ(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  EXPECT_EQ(tensor.device.device_type, kDLCPU);
  EXPECT_THAT(std::vector<int>({tensor.dtype.code, tensor.dtype.bits, tensor.dtype.lanes}),
              ElementsAre(kDLInt, 16, 1));
  EXPECT_THAT(std::vector(tensor.shape, tensor.shape + tensor.ndim), ElementsAre(3, 2));
  EXPECT_THAT(std::vector(tensor.strides, tensor.strides + tensor.ndim), ElementsAre(-1, 3));
  EXPECT_EQ(tensor.data, base.span<int16_t>().data() + 2);
  managed->deleter(managed);
}

TEST(ToDlpackTest, ExportOutlivesTheArrayAndIgnoresWritesToIt) {
  for (const int64_t size : {4, 100'000}) {
    const int64_t live_bytes = stats().live_bytes;
    Array a = ones(size, float32);
    DLManagedTensorVersioned* managed = to_dlpack(a);
    const std::span exported(static_cast<const float*>(managed->dl_tensor.data), size);
    a.at(0) = 5;
    a = Array();
    eval(zeros(size, float32));
    EXPECT_THAT(exported.first(4), Each(1));
    managed->deleter(managed);
    EXPECT_EQ(stats().live_bytes, live_bytes);
  }
}

TEST(DlpackTest, EveryDtypeAndShapeSurvivesARoundTrip) {
  for (const DType dtype : {bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                            float16, bfloat16, float32, float64}) {
    const Array a = arange(6).astype(dtype).reshape({2, 3});
    for (const Array& view : {a, a.T(), a(1, 2), a(slice(0)), a(slice(), slice(none, none, -2))}) {
      EXPECT_THAT(from_dlpack(to_dlpack(view)), IsArray(view));
    }
  }
}

// Another library's 2 x 2 tensor, which counts the runs of its deleter.
struct Foreign {
  float values[5] = {0, 1, 2, 3, 4};
  int64_t shape[2] = {2, 2};
  int64_t strides[2] = {1, 2};
  int deletions = 0;
  DLManagedTensorVersioned managed = {
      .version = {1, 3},
      .manager_ctx = &deletions,
      .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
      .flags = 0,
      .dl_tensor = {values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, sizeof(float)},
  };
  DLTensor& tensor = managed.dl_tensor;
};

TEST(FromDlpackTest, FollowsTheOffsetAndStridesAndNeverWrites) {
  Foreign foreign;
  Array a = from_dlpack(&foreign.managed);
  EXPECT_THAT(a, IsArray(array({{1, 3}, {2, 4}}, float32)));
  EXPECT_EQ(foreign.deletions, 0);
  a.at(0, 0) = 9;
  EXPECT_EQ(foreign.values[1], 1);
  EXPECT_EQ(foreign.deletions, 1);
}

TEST(FromDlpackTest, OldTensorNeedsNoStridesAndNoneNeedsADeleter) {
  Foreign foreign;
  foreign.managed.version.minor = 1;
  foreign.managed.deleter = nullptr;
  foreign.tensor.strides = nullptr;
  EXPECT_THAT(from_dlpack(&foreign.managed), IsArray(array({{1, 2}, {3, 4}}, float32)));
}

TEST(FromDlpackTest, MisalignedDataIsCopied) {
  Foreign foreign;
  alignas(float) std::byte bytes[1 + sizeof(foreign.values)];
  std::memcpy(bytes + 1, foreign.values, sizeof(foreign.values));
  foreign.tensor.data = bytes + 1;
  const Array a = from_dlpack(&foreign.managed);
  EXPECT_EQ(foreign.deletions, 1);
  EXPECT_THAT(a, IsArray(array({{1, 3}, {2, 4}}, float32)));
}

template <class Expected>
void expect_refusal(const std::function<void(Foreign&)>& spoil) {
  Foreign foreign;
  spoil(foreign);
  EXPECT_THROW(from_dlpack(&foreign.managed), Expected);
  EXPECT_EQ(foreign.deletions, 1);
}

TEST(FromDlpackTest, RefusedTensorIsStillDeletedOnce) {
  expect_refusal<ValueError>([](Foreign& f) { f.managed.version.major = 2; });
  expect_refusal<ValueError>([](Foreign& f) { f.tensor.ndim = 65; });
  expect_refusal<ValueError>([](Foreign& f) { f.tensor.strides = nullptr; });
  expect_refusal<ValueError>([](Foreign& f) { f.tensor.data = nullptr; });
  expect_refusal<ValueError>([](Foreign& f) { f.shape[0] = -1; });
  expect_refusal<ValueError>([](Foreign& f) { f.strides[0] = INT64_MAX; });
  expect_refusal<DTypeError>([](Foreign& f) { f.tensor.dtype.lanes = 4; });
  expect_refusal<DTypeError>([](Foreign& f) { f.tensor.dtype.code = kDLOpaqueHandle; });
  expect_refusal<DeviceError>([](Foreign& f) { f.tensor.device.device_type = kDLCUDA; });
  EXPECT_THROW(from_dlpack(nullptr), ValueError);
}

}  // namespace
}  // namespace weft
