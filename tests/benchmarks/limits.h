#pragma once

namespace weft::benchmarks {

// Registers hand-written loops that no library can beat, on all threads:
//   limit_read_N   reads N arrays of 64 MiB, and writes nothing;
//   limit_write_N  reads N of them, and streams their sum to another;
//   limit_fma      multiplies and adds in registers, 2^31 operations in all.
void register_limits();

}  // namespace weft::benchmarks
