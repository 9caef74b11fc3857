#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace weft::detail {

template <class T>
concept Number = std::integral<T> || std::floating_point<T>;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

// A C++ type whose values are the elements of a dtype.
template <class T>
concept Storable = Number<T> && sizeof(T) <= 8;

template <class Range>
using Element = std::remove_cvref_t<decltype(*std::declval<const Range&>().begin())>;

// A container of numbers. A string is not one.
template <class Range>
concept Numbers = Storable<Element<Range>> && !std::same_as<Element<Range>, char>;

template <class Range>
concept Integers = Numbers<Range> && Integer<Element<Range>>;

}  // namespace weft::detail
