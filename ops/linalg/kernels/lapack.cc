// The kernels on LAPACK.

#include "weft/ops/linalg/kernels/lapack.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/ops/linalg/kernels/kernels.h"

namespace weft::detail::kernels {
namespace {

int as_int(int64_t count) {
  if (count <= std::numeric_limits<int>::max()) return static_cast<int>(count);
  throw ValueError("the matrix is too large for LAPACK, which counts in 32 bits");
}

// Column by column, as LAPACK takes it.
template <class T>
struct Matrix {
  // Zeros.
  Matrix(int64_t height, int64_t width)
      : rows(as_int(height)),
        cols(as_int(width)),
        pitch(std::max(rows, 1)),
        elements(as_int(height * width)) {}

  explicit Matrix(const HostMatrix<const void>& input) : Matrix(input.rows, input.cols) {
    const auto read = [&](const auto* from) {
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < cols; ++j) (*this)(i, j) = static_cast<T>(*from++);
      }
    };
    input.is_float32 ? read(static_cast<const float*>(input.data))
                     : read(static_cast<const double*>(input.data));
  }

  T* data() { return elements.data(); }
  T& operator()(int i, int j) { return elements[j * pitch + i]; }

  bool is_finite() const {
    return std::ranges::all_of(elements, [](T x) { return std::isfinite(x); });
  }

  void store(const HostMatrix<void>& result) {
    const auto write = [&]<class Element>(Element* to) {
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < cols; ++j) *to++ = static_cast<Element>((*this)(i, j));
      }
    };
    result.is_float32 ? write(static_cast<float*>(result.data))
                      : write(static_cast<double*>(result.data));
  }

  int rows;
  int cols;
  int pitch;
  std::vector<T> elements;
};

// Calls `routine(work, lwork, info)` to learn how much room it wants, and again with that.
template <class T, class Routine>
bool run_with_room(const Routine& routine) {
  T wanted = 0;
  int room = -1;
  int info = 0;
  routine(&wanted, &room, &info);
  room = std::max(as_int(static_cast<int64_t>(wanted)), 1);
  std::vector<T> work(room);
  routine(work.data(), &room, &info);
  return info == 0;
}

// These routines add up the room for vectors in 32 bits: some squares of the shorter side.
void check_room(int64_t squares, int64_t side) { as_int(squares * side * (side + 4)); }

template <class T>
struct Kernels {
  static bool eigh(Inputs inputs, Results results) {
    const bool vectors = results.size() > 1;
    if (vectors) check_room(2, inputs[0].rows);
    Matrix<T> a(inputs[0]);
    if (!a.is_finite()) return false;
    const int integers = 3 + 5 * a.rows;
    std::vector<int> iwork(integers);
    const bool succeeded = run_with_room<T>([&](T* work, const int* room, int* info) {
      lapack<T>().syevd(vectors ? "V" : "N", "L", &a.rows, a.data(), &a.pitch,
                        static_cast<T*>(results[0].data), work, room, iwork.data(), &integers, info,
                        1, 1);
    });
    if (vectors) a.store(results[1]);
    return succeeded;
  }

  static bool eig(Inputs inputs, Results results) {
    Matrix<T> a(inputs[0]);
    if (!a.is_finite()) return false;
    const int n = a.rows;
    const bool vectors = results.size() > 1;
    Matrix<T> values(n, 2);
    Matrix<T> parts(n, vectors ? n : 0);
    const bool succeeded = run_with_room<T>([&](auto... room) {
      lapack<T>().geev("N", vectors ? "V" : "N", &n, a.data(), &a.pitch, values.data(),
                       values.data() + n, nullptr, &a.pitch, parts.data(), &parts.pitch, room..., 1,
                       1);
    });
    if (!succeeded) return false;
    values.store(results[0]);
    if (!vectors) return true;
    // A conjugate pair shares two columns, which hold the real and the imaginary part of the first.
    T* to = static_cast<T*>(results[1].data);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        const T imaginary = values(j, 1);
        *to++ = parts(i, imaginary < 0 ? j - 1 : j);
        *to++ = imaginary > 0 ? parts(i, j + 1) : imaginary < 0 ? -parts(i, j) : 0;
      }
    }
    return true;
  }

  static bool svd(Inputs inputs, Results results) {
    const bool vectors = results.size() > 1;
    const int64_t side = std::min(inputs[0].rows, inputs[0].cols);
    if (vectors) check_room(4, side);
    Matrix<T> a(inputs[0]);
    if (!a.is_finite()) return false;
    Matrix<T> u(a.rows, vectors ? results[1].cols : 0);
    Matrix<T> vh(vectors ? results[2].rows : 0, a.cols);
    // LAPACK writes nothing for an empty matrix.
    for (int i = 0; i < u.cols; ++i) u(i, i) = 1;
    for (int i = 0; i < vh.rows; ++i) vh(i, i) = 1;
    const char* const job = !vectors ? "N" : u.cols == vh.rows ? "S" : "A";
    std::vector<int> iwork(8 * side);
    const bool succeeded = run_with_room<T>([&](T* work, const int* room, int* info) {
      lapack<T>().gesdd(job, &a.rows, &a.cols, a.data(), &a.pitch, static_cast<T*>(results[0].data),
                        u.data(), &u.pitch, vh.data(), &vh.pitch, work, room, iwork.data(), info,
                        1);
    });
    if (vectors) {
      u.store(results[1]);
      vh.store(results[2]);
    }
    return succeeded;
  }
};

bool by_dtype(Kernel for_float32, Kernel for_float64, Inputs inputs, Results results) {
  return (inputs[0].is_float32 ? for_float32 : for_float64)(inputs, results);
}

using Single = Kernels<float>;
using Double = Kernels<double>;

}  // namespace

void prepare() {
  lapack<float>();
  lapack<double>();
}

// In float32, the small elements of q and r would keep few of NumPy's digits.
bool householder(Inputs inputs, Results results) {
  Matrix<double> a(inputs[0]);
  Matrix<double> tau(results[1].rows, 1);
  const bool succeeded = run_with_room<double>([&](auto... room) {
    lapack<double>().geqrf(&a.rows, &a.cols, a.data(), &a.pitch, tau.data(), room...);
  });
  a.store(results[0]);
  tau.store(results[1]);
  return succeeded;
}

bool householder_product(Inputs inputs, Results results) {
  Matrix<double> packed(inputs[0]);
  Matrix<double> tau(inputs[1]);
  Matrix<double> q(results[0].rows, results[0].cols);
  std::copy_n(packed.data(), tau.rows * packed.rows, q.data());
  const bool succeeded = run_with_room<double>([&](auto... room) {
    lapack<double>().orgqr(&q.rows, &q.cols, &tau.rows, q.data(), &q.pitch, tau.data(), room...);
  });
  q.store(results[0]);
  return succeeded;
}

bool eigh(Inputs inputs, Results results) {
  return by_dtype(Single::eigh, Double::eigh, inputs, results);
}

bool eig(Inputs inputs, Results results) {
  return by_dtype(Single::eig, Double::eig, inputs, results);
}

bool svd(Inputs inputs, Results results) {
  return by_dtype(Single::svd, Double::svd, inputs, results);
}

}  // namespace weft::detail::kernels
