#pragma once

#include <cstddef>

// The routines of LAPACK that weft calls, as Fortran has them: every argument is an address, and
// the length of each string follows at the end.
namespace weft::detail::kernels {

template <class T>
struct Lapack {
  using In = const int*;
  using Job = const char*;

  void (*geqrf)(In m, In n, T* a, In lda, T* tau, T* work, In lwork, int* info);
  void (*orgqr)(In m, In n, In k, T* a, In lda, const T* tau, T* work, In lwork, int* info);
  void (*syevd)(Job jobz, Job uplo, In n, T* a, In lda, T* w, T* work, In lwork, int* iwork,
                In liwork, int* info, size_t, size_t);
  void (*geev)(Job jobvl, Job jobvr, In n, T* a, In lda, T* wr, T* wi, T* vl, In ldvl, T* vr,
               In ldvr, T* work, In lwork, int* info, size_t, size_t);
  void (*gesdd)(Job jobz, In m, In n, T* a, In lda, T* s, T* u, In ldu, T* vt, In ldvt, T* work,
                In lwork, int* iwork, int* info, size_t);
};

// Those of OpenBLAS, for float or double. The first call loads it, or throws an IoError. So a
// program that never factorises pays nothing for it, and its symbols meet no others.
template <class T>
const Lapack<T>& lapack();

}  // namespace weft::detail::kernels
