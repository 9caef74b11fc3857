#pragma once

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace weft {

class Input;
class Output;

namespace detail {

// A string or a std::filesystem::path, whose header is slow to compile.
template <class T>
concept Path = std::convertible_to<const T&, std::string_view> ||
               requires(const T& path) { std::string(path.native()); };

using InputPlace = std::variant<std::string, std::istream*, std::span<const std::byte>>;
using OutputPlace = std::variant<std::string, std::ostream*, std::vector<std::byte>*>;

inline const InputPlace& place_of(const Input& input);
inline const OutputPlace& place_of(const Output& output);

}  // namespace detail

// What a reader takes: a path, a stream or bytes. A string is always a path, used as given.
class Input {
 public:
  template <detail::Path Path>
  Input(const Path& path) : place_(std::string(path)) {}
  Input(std::istream& stream) : place_(&stream) {}
  template <std::convertible_to<std::span<const std::byte>> Bytes>
  Input(const Bytes& bytes) : place_(std::span<const std::byte>(bytes)) {}

 private:
  friend const detail::InputPlace& detail::place_of(const Input& input);

  detail::InputPlace place_;
};

// What a writer takes: a path, a stream or a vector. A file or a vector is replaced whole, or after
// an error not at all. A stream, pipe or device is written where it stands.
class Output {
 public:
  template <detail::Path Path>
  Output(const Path& path) : place_(std::string(path)) {}
  Output(std::ostream& stream) : place_(&stream) {}
  Output(std::vector<std::byte>& bytes) : place_(&bytes) {}

 private:
  friend const detail::OutputPlace& detail::place_of(const Output& output);

  detail::OutputPlace place_;
};

namespace detail {

inline const InputPlace& place_of(const Input& input) { return input.place_; }
inline const OutputPlace& place_of(const Output& output) { return output.place_; }

}  // namespace detail
}  // namespace weft
