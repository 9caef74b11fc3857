#pragma once

#include <stdexcept>
#include <string>

namespace weft {

// The base of every exception that weft throws. `what()` starts with the name of the function
// that was called: "matmul: shapes (2, 3) and (4, 5) do not align: 3 != 4".
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);
};

// Shapes that do not broadcast, align or fit.
class ShapeError : public Error {
 public:
  using Error::Error;
};

// A dtype that the function does not accept: NumPy's TypeError.
class DTypeError : public Error {
 public:
  using Error::Error;
};

// An index or an axis that is out of range or malformed.
class IndexError : public Error {
 public:
  using Error::Error;
};

// Any other bad argument, NumPy's OverflowError included.
class ValueError : public Error {
 public:
  using Error::Error;
};

// A file or stream that cannot be read or written, or whose contents are wrong.
class IoError : public Error {
 public:
  using Error::Error;
};

// An allocation that failed. Existing arrays stay valid.
class MemoryError : public Error {
 public:
  using Error::Error;
};

// A device that is missing, lost, or not the one that the other operands are on.
class DeviceError : public Error {
 public:
  using Error::Error;
};

// Something that cannot be done to an array while a transform is tracing it.
class TraceError : public Error {
 public:
  using Error::Error;
};

}  // namespace weft
