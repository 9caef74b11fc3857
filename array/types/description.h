#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/types/shape.h"

// All that there is to know about a type of NumPy's, and how NumPy spells it.
namespace weft::detail {

inline constexpr int64_t kMaxItemsize = INT32_MAX;

// Of a date or a duration: `multiple` of a base unit, as in [10ms].
struct TimeUnit {
  enum class Base : uint8_t {
    kYear,
    kMonth,
    kWeek,
    kDay,
    kHour,
    kMinute,
    kSecond,
    kMillisecond,
    kMicrosecond,
    kNanosecond,
    kPicosecond,
    kFemtosecond,
    kAttosecond,
    kGeneric,
  };

  Base base = Base::kGeneric;
  int32_t multiple = 1;
};

struct Field;

// A little-endian type.
struct Description {
  Description(char kind, int64_t itemsize, TimeUnit unit = {});

  char kind;
  int64_t itemsize;
  TimeUnit unit;
  bool is_record = false;
  std::vector<Field> fields;  // By offset. Bytes that none covers are padding.
};

struct Field {
  int64_t bytes() const { return element_count(shape) * type.itemsize; }

  std::string name;                  // In UTF-8,
  std::optional<std::string> title;  // as is this second name.
  Description type;
  Shape shape;  // Each record holds an array of this shape, in C order.
  int64_t offset;
};

// Reads a code without its byte order: "f4", "U5", "M8[10ms]". Nothing if weft has no such type.
std::optional<Description> parse_code(std::string_view code);

// NumPy's code with its byte order, "<U5" or "|V16", which says nothing of fields.
std::string code_of(const Description& type);

// The Python source that stands for the type in a file: its code in quotes, or a list of fields.
std::string source_of(const Description& type);

}  // namespace weft::detail
