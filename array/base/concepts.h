#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace weft {
class Array;
}  // namespace weft

namespace weft::detail {

template <class T>
concept Number = std::integral<T> || std::floating_point<T>;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

// A std::complex, which is known by its members so that no header needs <complex>.
template <class T>
concept ComplexNumber = std::floating_point<typename T::value_type> && requires(const T& z) {
  z.real();
  z.imag();
};

// A C++ type whose values are the elements of a dtype.
template <class T>
concept Storable = (Number<T> && sizeof(T) <= 8) || (ComplexNumber<T> && sizeof(T) <= 16);

// An Array iterates too, but it is one argument, and never a container of its rows.
template <class Range>
  requires(!std::is_convertible_v<const Range*, const Array*>)
auto first_element(const Range& range) -> decltype(*range.begin());

template <class Range>
using Element = std::remove_cvref_t<decltype(detail::first_element(std::declval<const Range&>()))>;

// A container of numbers. A string is not one.
template <class Range>
concept Numbers = Storable<Element<Range>> && !std::same_as<Element<Range>, char>;

template <class Range>
concept Integers = Numbers<Range> && Integer<Element<Range>>;

}  // namespace weft::detail
