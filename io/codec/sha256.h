#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace weft::detail::io {

class Sha256 {
 public:
  Sha256();
  ~Sha256();

  void update(std::span<const std::byte> bytes);
  // The hash in lower-case hex. This is the last call.
  std::string finish();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace weft::detail::io
