#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "weft/array/cpu/interpreter/interpreter.h"
#include "weft/array/cpu/passes/tile_code.h"

namespace weft::detail::cpu {

// A pass's program: the interpreter's steps, and generated code once that is earned.
class Program : public Steps {
 public:
  // With an `order`, the program walks the pass's domain with its axes so permuted. The pass has no
  // kChoose.
  explicit Program(const Pass& pass, const Dims& order = {}, const TileCode::Use& use = {});
  // A program whose one result is its one argument, a contiguous array.
  Program(DType dtype, int64_t size) : Steps(dtype, size) {}

  // Null if the interpreter is to take this run over the whole domain.
  const TileCode* code_for_run(const Addresses& addresses) const;

 private:
  struct Generator;
  std::shared_ptr<const Generator> generator_;
};

// One run of a program.
class BoundProgram {
 public:
  BoundProgram(const Program& program, const Addresses& addresses)
      : program_(program), addresses_(addresses), code_(program.code_for_run(addresses)) {}

  const Program* operator->() const { return &program_; }
  const Addresses& addresses() const { return addresses_; }

  // Null for the interpreter.
  const TileCode* code() const { return code_; }
  // Whether generated code also consumes the results, so that there is no Evaluator.
  bool is_fused() const { return code_ != nullptr && code_->ending() != codegen::Ending::kStore; }

 private:
  friend class Evaluator;

  const Program& program_;
  Addresses addresses_;
  const TileCode* code_;
};

// One thread's state for computing a program's results, for tiles of at most `capacity` elements.
class Evaluator {
 public:
  Evaluator(const BoundProgram& program, int64_t capacity);

  // No destination may be memory that the program reads.
  void run(const Tile& tile, Destinations destinations = {});

  // A result of the last run, as a dense block, valid until the next.
  template <class T = std::byte>
  const T* result(int index = 0) const {
    return reinterpret_cast<const T*>(interpreter_ ? interpreter_->result(index) : results_[index]);
  }

 private:
  std::optional<Interpreter> interpreter_;
  std::optional<TileRunner> runner_;
  std::optional<Scratch> blocks_;
  SmallVector<std::byte*, 4> results_;
};

}  // namespace weft::detail::cpu
