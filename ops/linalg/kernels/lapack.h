#pragma once

#include <complex>
#include <cstddef>

// The routines of LAPACK that weft calls, as Fortran has them: every argument is an address, and
// the length of each string follows at the end.
namespace weft::detail::kernels {

using Count = const int*;
using Job = const char*;

template <class T>
struct Reflectors {
  void (*geqrf)(Count m, Count n, T* a, Count lda, T* tau, T* work, Count lwork, int* info);
  // For complex numbers it is ungqr.
  void (*orgqr)(Count m, Count n, Count k, T* a, Count lda, const T* tau, T* work, Count lwork,
                int* info);
};

template <class T>
struct Lapack : Reflectors<T> {
  void (*syevd)(Job jobz, Job uplo, Count n, T* a, Count lda, T* w, T* work, Count lwork,
                int* iwork, Count liwork, int* info, size_t, size_t);
  void (*geev)(Job jobvl, Job jobvr, Count n, T* a, Count lda, T* wr, T* wi, T* vl, Count ldvl,
               T* vr, Count ldvr, T* work, Count lwork, int* info, size_t, size_t);
  void (*gesdd)(Job jobz, Count m, Count n, T* a, Count lda, T* s, T* u, Count ldu, T* vt,
                Count ldvt, T* work, Count lwork, int* iwork, int* info, size_t);
};

template <class Real>
struct Lapack<std::complex<Real>> : Reflectors<std::complex<Real>> {
  using T = std::complex<Real>;

  void (*heevd)(Job jobz, Job uplo, Count n, T* a, Count lda, Real* w, T* work, Count lwork,
                Real* rwork, Count lrwork, int* iwork, Count liwork, int* info, size_t, size_t);
  void (*geev)(Job jobvl, Job jobvr, Count n, T* a, Count lda, T* w, T* vl, Count ldvl, T* vr,
               Count ldvr, T* work, Count lwork, Real* rwork, int* info, size_t, size_t);
  void (*gesdd)(Job jobz, Count m, Count n, T* a, Count lda, Real* s, T* u, Count ldu, T* vt,
                Count ldvt, T* work, Count lwork, Real* rwork, int* iwork, int* info, size_t);
};

// Those of OpenBLAS, for float, double or their complex numbers. The first call loads it, or throws
// an IoError. So a program that never factorises pays nothing for it, and its symbols meet no
// others.
template <class T>
const Lapack<T>& lapack();

}  // namespace weft::detail::kernels
