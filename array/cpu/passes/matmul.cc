#include <algorithm>
#include <concepts>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/map.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/passes/stack.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

// GEMM never splits K, so threads could not share one inner product. A long one is cut into fixed
// pieces, which are a batch.
constexpr int64_t kInnerPiece = 16 << 10;
constexpr int64_t kLongInnerProduct = 8 * kInnerPiece;

// GEMM adds the blocks of K one after another, which drifts in float32 once they are thousands. So
// a deeper product of matrices is taken in pieces of this depth, which are added in float64.
constexpr int64_t kDeepestFloat32 = 64 << 10;
// A small result gives threads little to share, so its pieces are shallower, and form a batch.
constexpr int64_t kSmallResult = 16 << 10;
constexpr int64_t kShallowPiece = 8 << 10;

// An epilogue follows each block of its product, unless one of these says that it does better to
// follow the whole: the result stays in L2 anyway, its matrices are too small to be worth starting
// on, or the program is so long that the short rows of a block would slow the interpreter.
constexpr int64_t kFewestBytesByBlock = 1 << 20;
constexpr int64_t kSmallestMatrixByBlock = 4 * kBlock;
constexpr int64_t kCostliestInterpreted = 16;

template <class T>
T inner_product(const Matrix<T>& a, const Matrix<T>& b, int64_t k) {
  const int64_t whole = k / kInnerPiece;
  const Scratch memory(1, (whole + 1) * int64_t{sizeof(T)});
  const std::span totals(memory.block<T>(0), static_cast<size_t>(whole + 1));
  std::ranges::fill(totals, T{0});
  const auto multiply_pieces = [&](int64_t first, int64_t count, int64_t length) {
    const auto operands = [&](int64_t index) {
      const int64_t start = (first + index) * kInnerPiece;
      return std::pair(a.from(0, start), b.from(start, 0));
    };
    gemm(Product<T>{.m = 1,
                    .n = 1,
                    .k = length,
                    .batch = count,
                    .operands = operands,
                    .result = &totals[first]},
         thread_count());
  };
  multiply_pieces(0, whole, kInnerPiece);
  multiply_pieces(whole, 1, k % kInnerPiece);
  using Total = std::conditional_t<std::same_as<T, float>, double, T>;
  return static_cast<T>(std::accumulate(totals.begin(), totals.end(), Total{0}));
}

void multiply_in_pieces(const Product<float>& whole) {
  const int64_t size = whole.m * whole.n;
  const bool is_small = size <= kSmallResult;
  const int64_t depth = is_small ? kShallowPiece : kDeepestFloat32;
  const int64_t at_once = is_small ? std::min<int64_t>(whole.k / depth, 4 * thread_count()) : 1;
  const Scratch memory(1, size * float64.itemsize());
  const Scratch pieces(is_small ? 1 : 0, at_once * size * float32.itemsize());
  const std::span totals(memory.block<double>(0), static_cast<size_t>(size));
  for (int64_t index = 0; index < whole.batch; ++index) {
    float* const result = whole.result + index * size;
    float* const parts = is_small ? pieces.block<float>(0) : result;
    std::ranges::fill(totals, 0.0);
    for (int64_t start = 0; start < whole.k;) {
      const auto operands = [&](int64_t piece) {
        const auto [a, b] = whole.operands(index);
        return std::pair(a.from(0, start + piece * depth), b.from(start + piece * depth, 0));
      };
      const int64_t count = std::clamp<int64_t>((whole.k - start) / depth, 1, at_once);
      gemm(Product<float>{.m = whole.m,
                          .n = whole.n,
                          .k = std::min(depth, whole.k - start),
                          .batch = count,
                          .operands = operands,
                          .result = parts},
           thread_count());
      for (const float* part = parts; part < parts + count * size; part += size) {
        for (size_t i = 0; i < totals.size(); ++i) totals[i] += part[i];
      }
      start += count * depth;
    }
    std::ranges::transform(totals, result, [](double x) { return static_cast<float>(x); });
  }
}

class Multiplication {
 public:
  explicit Multiplication(const Pass& pass)
      : a_(pass.arguments[0].layout),
        b_(pass.arguments[1].layout),
        dtype_(pass.output().dtype),
        m_(pass.domain[pass.domain.size() - 2]),
        n_(pass.domain.back()),
        k_(pass.arguments[0].layout.shape.back()) {}

  // Whether it can say when each block of its result is finished, and that is worth hearing.
  bool has_large_blocks() const {
    return m_ * n_ >= kSmallestMatrixByBlock && !drifts() &&
           a_.count() * m_ * n_ * dtype_.itemsize() >= kFewestBytesByBlock;
  }

  void operator()(const Addresses& at, const BlockListener* finished = nullptr) const {
    if (dtype_ == float32) return multiply<float>(at, finished);
    if (dtype_ == float64) return multiply<double>(at, finished);
    if (dtype_.itemsize() == 4) return multiply<uint32_t>(at, finished);
    multiply<uint64_t>(at, finished);
  }

 private:
  // A product with a vector is summed pairwise.
  bool drifts() const {
    return dtype_ == float32 && std::min(m_, n_) > 1 &&
           k_ > (m_ * n_ <= kSmallResult ? 2 * kShallowPiece : kDeepestFloat32);
  }

  template <class T>
  void multiply(const Addresses& at, const BlockListener* finished) const {
    const auto operands = [&](int64_t index) {
      return std::pair(a_.at<T>(index, at.arguments[0]), b_.at<T>(index, at.arguments[1]));
    };
    const Product<T> product = {
        m_, n_, k_, a_.count(), operands, reinterpret_cast<T*>(at.output()), finished};
    if constexpr (std::same_as<T, float>) {
      if (drifts()) return multiply_in_pieces(product);
    }
    if (m_ * n_ != 1 || k_ < kLongInnerProduct) return gemm(product, thread_count());
    for (int64_t i = 0; i < product.batch; ++i) {
      const auto [a, b] = operands(i);
      product.result[i] = inner_product(a, b, k_);
    }
  }

  Stack a_;
  Stack b_;
  DType dtype_;
  int64_t m_;
  int64_t n_;
  int64_t k_;
};

}  // namespace

CompiledPass compile(const Matmul&, const Pass& pass) { return Multiplication(pass); }

CompiledEpilogue compile_with_epilogue(const Pass& product, const Pass& map) {
  const Multiplication multiply(product);
  const PlainMap epilogue(map);
  return [=](const Addresses& of_product, const Addresses& of_map) {
    const BoundProgram program = epilogue.bind(of_map);
    const auto finish = [&](const Block& block) {
      epilogue.run_on_block({block.start, block.rows, block.columns, block.pitch}, program);
    };
    const BlockListener listener = finish;
    const bool by_block = multiply.has_large_blocks() &&
                          (program.code() != nullptr || epilogue.cost() <= kCostliestInterpreted);
    multiply(of_product, by_block ? &listener : nullptr);
    if (!by_block) epilogue.run(program);
  };
}

}  // namespace weft::detail::cpu
