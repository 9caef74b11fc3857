#include <dlfcn.h>

#include <concepts>
#include <string>

#include "weft/array/base/error.h"
#include "weft/ops/linalg/kernels/lapack.h"

namespace weft::detail::kernels {
namespace {

constexpr char kLibrary[] = "libopenblas.so.0";

template <class Function>
Function* find(void* library, const std::string& name) {
  void* const symbol = dlsym(library, name.c_str());
  if (symbol == nullptr) throw IoError(std::string(kLibrary) + " has no " + name);
  return reinterpret_cast<Function*>(symbol);
}

void* load() {
  // If the program uses it too, its settings are the program's.
  if (void* const library = dlopen(kLibrary, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD)) return library;
  void* const library = dlopen(kLibrary, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) throw IoError(std::string("cannot load LAPACK: ") + dlerror());
  // Its threads would heed no context, and would spin beside weft's.
  find<void(int)>(library, "openblas_set_num_threads")(1);
  if (void* const shut_down = dlsym(library, "blas_thread_shutdown_")) {
    reinterpret_cast<int (*)()>(shut_down)();
  }
  return library;
}

void* openblas() {
  static void* const library = load();
  return library;
}

template <class Function>
void fill(Function*& routine, char prefix, const char* name) {
  routine = find<Function>(openblas(), prefix + std::string(name) + "_");
}

template <class T>
Lapack<T> find_routines() {
  constexpr bool kIsReal = std::floating_point<T>;
  const char prefix = (kIsReal ? "sd" : "cz")[sizeof(std::real(T())) == sizeof(double)];
  Lapack<T> routines = {};
  fill(routines.geqrf, prefix, "geqrf");
  fill(routines.orgqr, prefix, kIsReal ? "orgqr" : "ungqr");
  fill(routines.geev, prefix, "geev");
  fill(routines.gesdd, prefix, "gesdd");
  if constexpr (kIsReal) {
    fill(routines.syevd, prefix, "syevd");
  } else {
    fill(routines.heevd, prefix, "heevd");
  }
  return routines;
}

}  // namespace

template <class T>
const Lapack<T>& lapack() {
  static const Lapack<T> routines = find_routines<T>();
  return routines;
}

template const Lapack<float>& lapack();
template const Lapack<double>& lapack();
template const Lapack<std::complex<float>>& lapack();
template const Lapack<std::complex<double>>& lapack();

}  // namespace weft::detail::kernels
