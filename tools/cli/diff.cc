#include "weft/tools/cli/diff.h"

#include <iostream>
#include <set>

#include "weft/array/base/op_scope.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/print/elements.h"
#include "weft/array/types/message.h"
#include "weft/array/types/promotion.h"
#include "weft/array/types/type_table.h"
#include "weft/io/summary.h"
#include "weft/ops/logic/equality.h"
#include "weft/ops/logic/truth.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/reduce.h"
#include "weft/tools/cli/array_file.h"

namespace weft::detail::cli {
namespace {

using Findings = std::vector<std::string>;

// |a - b| as float64. Integers are subtracted first, since the conversion can make them equal.
Array distance(const Array& a, const Array& b) {
  if (a.dtype() != b.dtype() || !is_integer(a.dtype())) {
    const DType wide = promote(promote(a.dtype(), b.dtype()), float64);
    return abs(a.astype(wide) - b.astype(wide));
  }
  return (maximum(a, b).astype(uint64) - minimum(a, b).astype(uint64)).astype(float64);
}

Shape index_at(int64_t position, const Shape& shape) {
  Shape index = shape;
  for (int axis = shape.size() - 1; axis >= 0; position /= shape[axis--]) {
    index[axis] = position % shape[axis];
  }
  return index;
}

// Nothing if all values are within the tolerance. NaN equals NaN.
std::optional<std::string> compare_numbers(const Array& a, const Array& b, const Diff& diff) {
  if (array_equal(a, b, {.equal_nan = true})) return none;
  const Array gap = distance(a, b);
  const Array within =
      (gap <= diff.atol + diff.rtol * abs(b.astype(promote(b.dtype(), float64)))) & (gap < inf);
  const Array differs = (a != b) & ((a == a) | (b == b)) & ~within;
  const auto count = count_nonzero(differs).item<int64_t>();
  if (count == 0) return none;
  const auto worst = argmax(where(differs, gap, -1.0)).item<int64_t>();
  const auto value = [&](const Array& array) { return plain(array.reshape(-1)(worst)); };
  return message("{} of {} values differ, by up to {:.6g} at {}: {} and {}", count, a.size(),
                 gap.item<double>(worst), index_at(worst, a.shape()), value(a), value(b));
}

// For strings, dates and raw bytes, which are equal if their bytes are.
std::optional<std::string> compare_bytes(const Array& a, const Array& b) {
  const DType dtype = promote(a.dtype(), b.dtype());
  const auto bytes = [&](const Array& array) {
    return prim::reinterpret(array.astype(dtype), uint8, {a.size(), dtype.itemsize()});
  };
  if (dtype.itemsize() == 0) return none;
  const Array differs = any(bytes(a) != bytes(b), 1);
  const auto count = count_nonzero(differs).item<int64_t>();
  if (count == 0) return none;
  const auto first = argmax(differs).item<int64_t>();
  const auto value = [&](const Array& array) {
    return format_each(array.reshape(-1)(first), Strings::kQuoted)[0];
  };
  return message("{} of {} values differ, first at {}: {} and {}", count, a.size(),
                 index_at(first, a.shape()), value(a), value(b));
}

// Compares arrays of one shape, unless their dtypes have nothing in common. `part` starts each
// finding.
void compare_values(const Array& a, const Array& b, const Diff& diff, const std::string& part,
                    Findings& findings) {
  const auto add = [&](const std::optional<std::string>& finding) {
    if (finding) findings.push_back(part + *finding);
  };
  const bool alike = a.dtype() == b.dtype() || are_like_strings(a.dtype(), b.dtype());
  if (!is_opaque(real_dtype(a.dtype())) && !is_opaque(real_dtype(b.dtype()))) {
    add(compare_numbers(a, b, diff));
  } else if (alike && describe(a.dtype()).is_record) {
    for (const Field& field : describe(a.dtype()).fields) {
      compare_values(prim::field_of(a, field), prim::field_of(b, field), diff,
                     message("{}field {}: ", part, printable(field.name)), findings);
    }
  } else if (alike) {
    add(compare_bytes(a, b));
  }
}

Findings compare(const Array& a, const Array& b, const Diff& diff) {
  Findings findings;
  if (a.dtype() != b.dtype()) {
    findings.push_back(message("dtypes differ: {} and {}", a.dtype(), b.dtype()));
  }
  if (a.shape() != b.shape()) {
    findings.push_back(message("shapes differ: {} and {}", a.shape(), b.shape()));
  } else {
    compare_values(a, b, diff, "", findings);
  }
  return findings;
}

}  // namespace

ExitStatus run(const Diff& diff) {
  const OpScope scope("diff");
  if (!(diff.rtol >= 0 && diff.atol >= 0)) {
    throw ValueError(
        message("--rtol and --atol must be at least 0, got {} and {}", diff.rtol, diff.atol));
  }
  if (diff.a == kStandardStream && diff.b == kStandardStream) {
    throw ValueError("only one of the files can be standard input");
  }
  const ScopedContext widest({.precision = Precision::numpy});
  Progress progress;
  const ArrayFile a(Source{diff.a});
  const ArrayFile b(Source{diff.b});
  std::set<std::string> keys(a.keys().begin(), a.keys().end());
  keys.insert(b.keys().begin(), b.keys().end());
  progress.expect(keys.size());

  ExitStatus status = ExitStatus::kSuccess;
  for (const std::string& key : keys) {
    const auto print = [&](const std::string& line) {
      progress.interrupt([&] { std::cout << line << '\n'; });
      status = ExitStatus::kDifferent;
    };
    if (a.contains(key) && b.contains(key)) {
      for (const std::string& finding : compare(a.read(key), b.read(key), diff)) {
        print(a.label(key) + finding);
      }
    } else {
      print(printable(message("{}: only in {}", key, a.contains(key) ? diff.a : diff.b)));
    }
    progress.advance();
  }
  return status;
}

}  // namespace weft::detail::cli
