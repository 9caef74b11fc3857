#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/ops/common/histogram.h"
#include "weft/ops/common/norm.h"
#include "weft/ops/generation/grid.h"
#include "weft/ops/math/dtypes.h"
#include "weft/ops/math/histogram.h"
#include "weft/ops/math/per_axis.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/promotion.h"
#include "weft/ops/math/search.h"
#include "weft/ops/math/statistics.h"
#include "weft/ops/registry/reader.h"

// The readers of the parameter types that ops/ defines.
namespace weft::detail::registry {

template <>
struct Reader<Bins> {
  static constexpr Kinds kKinds = kInteger | kString | kArray;
  static Bins read(const Value& value) {
    if (value.if_string() != nullptr) return *value.if_string();
    return Reader<ArrayLike>::read(value);
  }
};

template <>
struct Reader<BinRange> {
  static constexpr Kinds kKinds = kList | kNone;
  static BinRange read(const Value& value) {
    if (value.is_none()) return none;
    const auto [low, high] = Reader<std::pair<double, double>>::read(value);
    return {low, high};
  }
};

template <>
struct Reader<BinRanges> {
  static constexpr Kinds kKinds = kList | kNone;
  static BinRanges read(const Value& value) {
    if (value.is_none()) return none;
    return Reader<std::vector<BinRange>>::read(value);
  }
};

template <>
struct Reader<NormOrder> {
  static constexpr Kinds kKinds = kFloat | kString | kNone;
  static NormOrder read(const Value& value) {
    if (value.is_none()) return none;
    if (value.if_string() != nullptr) return *value.if_string();
    return Reader<double>::read(value);
  }
};

template <>
struct Reader<PerAxis> {
  static constexpr Kinds kKinds = kArray | kArrays;
  static PerAxis read(const Value& value) { return Reader<ArrayLike>::read(value); }
};

// `[start, stop]`, `[start, stop, step]`, or a record with some of those members and `count`.
template <>
struct Reader<GridRange> {
  static constexpr Kinds kKinds = kList | kRecord;

  static GridRange read(const Value& value) {
    constexpr std::string_view kMembers[] = {"start", "stop", "step"};
    if (value.if_list() == nullptr) throw Mismatch("a range", value);
    const std::vector<Value>& items = *value.if_list();
    if (items.size() > 3 || (value.names().empty() && items.size() < 2)) {
      throw Mismatch("[start, stop, step]", value);
    }
    GridRange range;
    for (size_t i = 0; i < items.size(); ++i) {
      const std::string_view member = value.names().empty() ? kMembers[i] : value.names()[i];
      if (member == "start") {
        range.start = Reader<ArrayLike>::read(items[i]);
      } else if (member == "stop") {
        range.stop = Reader<ArrayLike>::read(items[i]);
      } else if (member == "step") {
        range.step = Reader<ArrayLike>::read(items[i]);
      } else if (member == "count") {
        range.count = Reader<Int>::read(items[i]);
      } else {
        throw Mismatch("a record of start, stop, and step or count", value);
      }
    }
    return range;
  }
};

template <>
struct Reader<AxisPairs> {
  static constexpr Kinds kKinds = kInteger | kList;
  static AxisPairs read(const Value& value) {
    if (value.if_list() == nullptr) return Reader<Int>::read(value).value;
    const auto [of_a, of_b] = Reader<std::pair<Ints, Ints>>::read(value);
    return {of_a, of_b};
  }
};

template <>
struct Reader<ArrayOrDType> {
  static constexpr Kinds kKinds = kArray | kDType;
  static ArrayOrDType read(const Value& value) {
    const bool is_dtype = value.if_dtype() != nullptr || value.if_string() != nullptr;
    if (is_dtype) return Reader<DType>::read(value);
    return Reader<ArrayLike>::read(value);
  }
};

template <>
struct Reader<IndexModes> {
  static constexpr Kinds kKinds = kString | kList;
  static IndexModes read(const Value& value) {
    if (value.if_list() != nullptr) return Reader<std::vector<std::string>>::read(value);
    return Reader<std::string_view>::read(value);
  }
};

template <>
struct Reader<DTypeKinds> {
  static constexpr Kinds kKinds = kDType | kString | kList;
  static DTypeKinds read(const Value& value) {
    if (value.if_list() == nullptr) return name_of(value);
    std::vector<std::string> names;
    for (const Value& item : items_of(value)) names.push_back(name_of(item));
    return names;
  }

  static std::string name_of(const Value& value) {
    return value.if_dtype() ? std::string(value.if_dtype()->name())
                            : Reader<std::string>::read(value);
  }
};

template <>
struct Reader<Real> {
  static constexpr Kinds kKinds = kFloat;
  static Real read(const Value& value) { return Reader<double>::read(value); }
};

}  // namespace weft::detail::registry
