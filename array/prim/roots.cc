#include "weft/array/prim/roots.h"

#include <array>
#include <memory>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/fork.h"
#include "weft/array/base/hash.h"
#include "weft/array/base/lru_cache.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/view.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/series/unit_root.h"

namespace weft::detail::prim {
namespace {

constexpr int64_t kCapacity = 128 << 20;

// Row j has the powers of w^(first + j), or if `are_squares` the one row has w^(k k).
struct Exponents {
  int64_t first;
  int64_t rows;
  int64_t columns;
  bool are_squares = false;
};

// It belongs to no array, so `stats()` does not count it.
class Table final : public Buffer {
 public:
  explicit Table(int64_t bytes) : Buffer(new std::byte[bytes], bytes, Owner::kOther) {}
  ~Table() override { delete[] data(); }
};

template <class T>
void fill(const Roots& roots, const Exponents& exponents, T* parts) {
  const StandardFloatMode mode;
  const int64_t n = roots.n;
  for (int64_t row = 0; row < exponents.rows; ++row) {
    int64_t step = exponents.are_squares ? 1 : exponents.first + row;
    for (int64_t column = 0, exponent = 0; column < exponents.columns; ++column) {
      const auto [re, im] = unit_root(exponent, n);
      *parts++ = static_cast<T>(re);
      *parts++ = static_cast<T>(roots.inverse ? -im : im);
      exponent = (exponent + step) % n;
      if (exponents.are_squares) step += 2;
    }
  }
}

Array table_of(const Roots& roots, const Exponents& exponents) {
  const auto [first, rows, columns, are_squares] = exponents;
  using Key = std::array<int64_t, 7>;
  struct Entry {
    Key key;
    BufferRef table;
  };
  auto& tables = lazy_global([] { return LruCache<Entry>(kCapacity); });
  const Key key = {roots.n, roots.inverse, roots.dtype.itemsize(), first, rows,
                   columns, are_squares};
  const uint32_t hash = Hasher().add_each(key).value();
  BufferRef table =
      tables.find(hash, [&](const Entry& entry) { return entry.key == key; }, &Entry::table);
  if (!table) {
    const int64_t itemsize = roots.dtype.itemsize();
    table = BufferRef::adopt(new Table(checked_size({rows, columns}, itemsize) * itemsize));
    roots.dtype == complex64 ? fill(roots, exponents, reinterpret_cast<float*>(table->data()))
                             : fill(roots, exponents, reinterpret_cast<double*>(table->data()));
    if (table->bytes() <= kCapacity) tables.add(hash, table->bytes(), Entry{key, table});
  }
  const Array on_host(make_constant(roots.dtype, Layout({rows, columns}), std::move(table),
                                    backend_of(Device::cpu())));
  return transfer(on_host, roots.device);
}

}  // namespace

Array Roots::products(int64_t rows, int64_t columns) const {
  return table_of(*this, {0, rows, columns});
}

Array Roots::powers(int64_t count) const { return ravel(table_of(*this, {1, 1, count})); }

Array Roots::squares(int64_t count) const {
  return ravel(table_of(*this, {0, 1, count, /*are_squares=*/true}));
}

}  // namespace weft::detail::prim
