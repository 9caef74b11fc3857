#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "weft/array/array.h"

namespace weft::testing {

using Arrays = std::vector<Array>;

inline constexpr DType kDTypes[] = {bool_,  int8,   int16,   int32,    int64,   uint8,  uint16,
                                    uint32, uint64, float16, bfloat16, float32, float64};

// A vector of each of those. One element in `rarity` is an extreme or a special value.
Arrays make_inputs(int64_t size, int rarity);

// Every NaN as one number, since their payloads and signs may differ.
Array without_nans(const Array& x);

// Writes programs on pieces of those inputs. The seed alone decides them.
class RandomProgram {
 public:
  RandomProgram(int seed, const Arrays& inputs) : choices_(seed), inputs_(inputs) {}

  // From now on each array is computed by itself, so that nothing fuses.
  RandomProgram& stepwise() {
    is_stepwise_ = true;
    return *this;
  }

  // Maps and views on one of these shapes, and something that consumes them.
  Arrays straight(std::initializer_list<Shape> shapes);
  // A scan or a while loop over small arrays.
  Arrays loop();

 private:
  int below(int64_t bound) { return static_cast<int>(choices_() % bound); }

  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  Array made(Array x) const;
  DType any_dtype();
  Array input(const Shape& shape, DType dtype);
  Array partner(const Array& x);
  Array compute(const Array& x);
  Array rearrange(const Array& x);
  Array reduce(const Array& x, bool keepdims);
  Array multiply(const Array& x);
  Array indices_into(const Array& x, int axis, int64_t count);
  Array gather(const Array& x);
  Array scatter(const Array& x);
  Array consume(const Array& x);
  Array step(const Array& carry, const Array& slice, bool may_nest);

  std::mt19937 choices_;
  const Arrays& inputs_;
  Arrays values_;
  bool is_stepwise_ = false;
};

}  // namespace weft::testing
