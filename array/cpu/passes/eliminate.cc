#include <utility>

#include "weft/array/cpu/elimination/elimination.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/passes/stack.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

class Elimination {
 public:
  Elimination(const Eliminate& how, const Pass& pass)
      : how_(how),
        a_(pass.arguments.front().layout),
        b_(pass.arguments.back().layout),
        dtype_(pass.output().dtype),
        count_(a_.count()),
        n_(pass.arguments.front().layout.shape.back()),
        m_(pass.arguments.size() > 1 ? pass.domain.back() : 0),
        result_size_(element_count(pass.domain) / count_) {}

  void operator()(const Addresses& at) const {
    dtype_ == float32 ? run<float>(at) : run<double>(at);
  }

 private:
  template <class T>
  void run(const Addresses& at) const {
    const auto operands = [&](int64_t index) {
      return std::pair(a_.at<T>(index, at.arguments.front()), b_.at<T>(index, at.arguments.back()));
    };
    const auto fail = [&](int64_t index) { how_.failure(count_).fail(index); };
    eliminate(Systems<T>{.method = how_.method,
                         .n = n_,
                         .m = m_,
                         .count = count_,
                         .operands = operands,
                         .results = reinterpret_cast<T*>(at.output()),
                         .result_size = result_size_,
                         .fail = fail},
              threads_for(count_ * n_ * (n_ + m_) * (4 + n_ / 16)));
  }

  Eliminate how_;
  Stack a_;
  Stack b_;
  DType dtype_;
  int64_t count_;
  int64_t n_;
  int64_t m_;
  int64_t result_size_;
};

}  // namespace

CompiledPass compile(const Eliminate& eliminate, const Pass& pass) {
  return Elimination(eliminate, pass);
}

}  // namespace weft::detail::cpu
