// The kernels on LAPACK.

#include "weft/ops/linalg/kernels/lapack.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/ops/linalg/kernels/kernels.h"

namespace weft::detail::kernels {
namespace {

int as_int(int64_t count) {
  if (count <= std::numeric_limits<int>::max()) return static_cast<int>(count);
  throw ValueError("the matrix is too large for LAPACK, which counts in 32 bits");
}

template <class T>
constexpr bool kIsReal = std::floating_point<T>;

template <class T>
using Real = decltype(std::real(T()));

// Real or complex as T is, with the precision of Part.
template <class T, class Part>
using Like = std::conditional_t<kIsReal<T>, Part, std::complex<Part>>;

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
    input.is_single ? read(static_cast<const Like<T, float>*>(input.data))
                    : read(static_cast<const Like<T, double>*>(input.data));
  }

  T* data() { return elements.data(); }
  T& operator()(int i, int j) { return elements[j * pitch + i]; }

  bool is_finite() const {
    return std::ranges::all_of(
        elements, [](T x) { return std::isfinite(std::real(x)) && std::isfinite(std::imag(x)); });
  }

  void store(const HostMatrix<void>& result) {
    const auto write = [&]<class Element>(Element* to) {
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < cols; ++j) *to++ = static_cast<Element>((*this)(i, j));
      }
    };
    result.is_single ? write(static_cast<Like<T, float>*>(result.data))
                     : write(static_cast<Like<T, double>*>(result.data));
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
  room = std::max(as_int(static_cast<int64_t>(std::real(wanted))), 1);
  std::vector<T> work(room);
  routine(work.data(), &room, &info);
  return info == 0;
}

// These routines add up the room for vectors in 32 bits: some squares of the shorter side.
int room_for(int64_t squares, int64_t side) { return as_int(squares * side * (side + 4) + 1); }

// In single precision, the small elements of q and r would keep few of NumPy's digits.
template <class Given>
bool householder_as(Inputs inputs, Results results) {
  using T = Like<Given, double>;
  Matrix<T> a(inputs[0]);
  Matrix<T> tau(results[1].rows, 1);
  const bool succeeded = run_with_room<T>([&](auto... room) {
    lapack<T>().geqrf(&a.rows, &a.cols, a.data(), &a.pitch, tau.data(), room...);
  });
  a.store(results[0]);
  tau.store(results[1]);
  return succeeded;
}

template <class Given>
bool householder_product_as(Inputs inputs, Results results) {
  using T = Like<Given, double>;
  Matrix<T> packed(inputs[0]);
  Matrix<T> tau(inputs[1]);
  Matrix<T> q(results[0].rows, results[0].cols);
  std::copy_n(packed.data(), tau.rows * packed.rows, q.data());
  const bool succeeded = run_with_room<T>([&](auto... room) {
    lapack<T>().orgqr(&q.rows, &q.cols, &tau.rows, q.data(), &q.pitch, tau.data(), room...);
  });
  q.store(results[0]);
  return succeeded;
}

template <class T>
bool eigh_as(Inputs inputs, Results results) {
  const bool vectors = results.size() > 1;
  const int reals = vectors ? room_for(2, inputs[0].rows) : as_int(inputs[0].rows + 1);
  Matrix<T> a(inputs[0]);
  if (!a.is_finite()) return false;
  const int integers = 3 + 5 * a.rows;
  std::vector<int> iwork(integers);
  std::vector<Real<T>> rwork(kIsReal<T> ? 0 : reals);
  const char* const job = vectors ? "V" : "N";
  auto* const values = static_cast<Real<T>*>(results[0].data);
  const bool succeeded = run_with_room<T>([&](T* work, const int* room, int* info) {
    if constexpr (kIsReal<T>) {
      lapack<T>().syevd(job, "L", &a.rows, a.data(), &a.pitch, values, work, room, iwork.data(),
                        &integers, info, 1, 1);
    } else {
      lapack<T>().heevd(job, "L", &a.rows, a.data(), &a.pitch, values, work, room, rwork.data(),
                        &reals, iwork.data(), &integers, info, 1, 1);
    }
  });
  if (vectors) a.store(results[1]);
  return succeeded;
}

// A conjugate pair shares two `columns`, which hold the real and the imaginary part of the first.
template <class T>
void store_real_eigenvectors(Matrix<T>& columns, const T* imaginary, std::complex<T>* to) {
  for (int i = 0; i < columns.rows; ++i) {
    for (int j = 0; j < columns.cols; ++j) {
      *to++ = imaginary[j] > 0   ? std::complex(columns(i, j), columns(i, j + 1))
              : imaginary[j] < 0 ? std::complex(columns(i, j - 1), -columns(i, j))
                                 : columns(i, j);
    }
  }
}

template <class T>
bool eig_as(Inputs inputs, Results results) {
  Matrix<T> a(inputs[0]);
  if (!a.is_finite()) return false;
  const int n = a.rows;
  const bool vectors = results.size() > 1;
  const char* const job = vectors ? "V" : "N";
  Matrix<Real<T>> parts(n, 2);  // Of the values of a real matrix, and else room.
  Matrix<T> columns(n, vectors ? n : 0);
  const bool succeeded = run_with_room<T>([&](T* work, const int* room, int* info) {
    if constexpr (kIsReal<T>) {
      lapack<T>().geev("N", job, &n, a.data(), &a.pitch, parts.data(), parts.data() + n, nullptr,
                       &a.pitch, columns.data(), &a.pitch, work, room, info, 1, 1);
    } else {
      lapack<T>().geev("N", job, &n, a.data(), &a.pitch, static_cast<T*>(results[0].data), nullptr,
                       &a.pitch, columns.data(), &a.pitch, work, room, parts.data(), info, 1, 1);
    }
  });
  if (!succeeded) return false;
  if constexpr (kIsReal<T>) {
    parts.store(results[0]);
    if (vectors) {
      store_real_eigenvectors(columns, parts.data() + n,
                              static_cast<std::complex<T>*>(results[1].data));
    }
  } else if (vectors) {
    columns.store(results[1]);
  }
  return true;
}

template <class T>
bool svd_as(Inputs inputs, Results results) {
  const bool vectors = results.size() > 1;
  const int64_t side = std::min(inputs[0].rows, inputs[0].cols);
  const int64_t reals =
      vectors ? room_for(5, side) + 2 * inputs[0].rows * inputs[0].cols : 7 * side;
  Matrix<T> a(inputs[0]);
  if (!a.is_finite()) return false;
  Matrix<T> u(a.rows, vectors ? results[1].cols : 0);
  Matrix<T> vh(vectors ? results[2].rows : 0, a.cols);
  // LAPACK writes nothing for an empty matrix.
  for (int i = 0; i < u.cols; ++i) u(i, i) = 1;
  for (int i = 0; i < vh.rows; ++i) vh(i, i) = 1;
  const char* const job = !vectors ? "N" : u.cols == vh.rows ? "S" : "A";
  std::vector<int> iwork(8 * side);
  std::vector<Real<T>> rwork(kIsReal<T> ? 0 : as_int(reals));
  const bool succeeded = run_with_room<T>([&](T* work, const int* room, int* info) {
    const auto run = [&](auto... more_room) {
      lapack<T>().gesdd(job, &a.rows, &a.cols, a.data(), &a.pitch,
                        static_cast<Real<T>*>(results[0].data), u.data(), &u.pitch, vh.data(),
                        &vh.pitch, work, room, more_room..., info, 1);
    };
    if constexpr (kIsReal<T>) {
      run(iwork.data());
    } else {
      run(rwork.data(), iwork.data());
    }
  });
  if (vectors) {
    u.store(results[1]);
    vh.store(results[2]);
  }
  return succeeded;
}

// Calls `kernel` with a zero of the type that `matrix` holds.
template <class Generic>
bool by_element(const HostMatrix<const void>& matrix, const Generic& kernel) {
  if (!matrix.is_complex) return matrix.is_single ? kernel(0.0F) : kernel(0.0);
  return matrix.is_single ? kernel(std::complex<float>()) : kernel(std::complex<double>());
}

}  // namespace

void prepare() {
  lapack<float>();
  lapack<double>();
  lapack<std::complex<float>>();
  lapack<std::complex<double>>();
}

bool householder(Inputs inputs, Results results) {
  return by_element(inputs[0], [&]<class T>(T) { return householder_as<T>(inputs, results); });
}

bool householder_product(Inputs inputs, Results results) {
  return by_element(inputs[0],
                    [&]<class T>(T) { return householder_product_as<T>(inputs, results); });
}

bool eigh(Inputs inputs, Results results) {
  return by_element(inputs[0], [&]<class T>(T) { return eigh_as<T>(inputs, results); });
}

bool eig(Inputs inputs, Results results) {
  return by_element(inputs[0], [&]<class T>(T) { return eig_as<T>(inputs, results); });
}

bool svd(Inputs inputs, Results results) {
  return by_element(inputs[0], [&]<class T>(T) { return svd_as<T>(inputs, results); });
}

}  // namespace weft::detail::kernels
