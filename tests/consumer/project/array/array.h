#error "weft includes its own array/array.h, not that of the project that uses it"
