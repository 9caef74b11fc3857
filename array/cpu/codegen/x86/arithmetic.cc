// The instructions that compute. A result may share its register with an operand, so each writes it
// last, or works in a temporary.

#include <utility>

#include "weft/array/cpu/codegen/x86/assembler.h"

namespace weft::detail::cpu::codegen::x86 {
namespace {

using namespace Xbyak::util;

// The form of an instruction for floats of the type's width, or for its integers.
#define WEFT_FLOATS(name, ...) (is_wide_ ? out_.name##pd(__VA_ARGS__) : out_.name##ps(__VA_ARGS__))
#define WEFT_INTEGERS(name, ...) (is_wide_ ? out_.name##q(__VA_ARGS__) : out_.name##d(__VA_ARGS__))

class Arithmetic {
 public:
  Arithmetic(Assembler& out, int value)
      : out_(out),
        value_(value),
        instruction_(out.program().instructions[value]),
        op_(instruction_.op),
        is_wide_(is_wide(instruction_.type)),
        is_float_(holds_floats(instruction_.type)),
        a_(instruction_.operands[0]),
        b_(instruction_.operands[1]),
        c_(instruction_.operands[2]) {
    const bool commutes = op_ == Op::kAdd || op_ == Op::kMultiply || op_ == Op::kAnd ||
                          op_ == Op::kOr || op_ == Op::kXor || op_ == Op::kEqual ||
                          op_ == Op::kMulAdd || op_ == Op::kNegMulAdd;
    if (commutes && (!in_register(a_) || shares_register(b_))) std::swap(a_, b_);
  }

  void print() {
    switch (bank_of(instruction_.result_type(), out_.program().target)) {
      case kWords:
        return out_.keep(value_, word());
      case kMasks:
        return out_.keep(value_, mask());
      case kVectors:
        return out_.keep(value_, vector(out_.vector_for(value_)));
    }
  }

 private:
  bool in_register(int value) const { return out_.location(value).is_register(); }
  bool shares_register(int operand) const {
    return in_register(operand) && out_.location(operand) == out_.location(value_);
  }

  Xbyak::Reg64 word() {
    if (op_ == Op::kFirstLane) {
      out_.vmovq(rax, Assembler::lowest(out_.in_vector(a_, 0)));
      return rax;
    }
    const Xbyak::Reg64 result = b_ != kAbsent && shares_register(b_) ? rax : out_.word_for(value_);
    out_.copy(kWords, {Location::Kind::kRegister, result.getIdx()}, out_.location(a_));
    if (op_ == Op::kShiftRight) {
      out_.shr(result, instruction_.immediate);
      return result;
    }
    const Xbyak::Reg64 b = out_.in_word(b_, rcx);
    op_ == Op::kAdd        ? out_.add(result, b)
    : op_ == Op::kSubtract ? out_.sub(result, b)
    : op_ == Op::kAnd      ? out_.and_(result, b)
                           : out_.imul(result, b);
    return result;
  }

  // x86's predicate. Those of floats are false for NaN.
  uint8_t predicate() const { return op_ == Op::kEqual ? 0 : op_ == Op::kLess ? 1 : 2; }

  Xbyak::Opmask mask() {
    const Xbyak::Opmask result = out_.mask_for(value_);
    if (instruction_.compares()) {
      const Vector a = out_.in_vector(a_, 0);
      is_float_ ? WEFT_FLOATS(vcmp, result, a, out_.source(b_), predicate())
                : WEFT_INTEGERS(vpcmp, result, a, out_.source(b_), predicate());
      return result;
    }
    const Xbyak::Opmask a = out_.in_mask(a_, k1);
    const Xbyak::Opmask b = out_.in_mask(b_, k2);
    op_ == Op::kAnd  ? out_.kandw(result, a, b)
    : op_ == Op::kOr ? out_.korw(result, a, b)
                     : out_.kxorw(result, a, b);
    return result;
  }

  // Returns the register that has the result, which is `to` if that was convenient.
  Vector vector(const Vector& to) {
    if (op_ == Op::kMulAdd || op_ == Op::kNegMulAdd) return fused(to);
    if (op_ == Op::kShuffle) return shuffle(to);
    if (op_ == Op::kSelect) {
      select(to);
    } else if (op_ == Op::kSplat) {
      out_.vmovq(Assembler::lowest(to), out_.in_word(a_, rax));
      WEFT_INTEGERS(vpbroadcast, to, Assembler::lowest(to));
    } else if (b_ == kAbsent) {
      unary(to, out_.in_vector(a_, 0));
    } else if (op_ == Op::kLess && !is_float_) {
      WEFT_INTEGERS(vpcmpgt, to, out_.in_vector(b_, 0), out_.source(a_));
    } else {
      binary(to, out_.in_vector(a_, 0), out_.source(b_));
    }
    return to;
  }

  void unary(const Vector& to, const Vector& a) {
    constexpr int kQuietly = 8;
    const auto immediate = static_cast<uint8_t>(instruction_.immediate);
    switch (op_) {
      case Op::kSqrt:
        return WEFT_FLOATS(vsqrt, to, a);
      case Op::kRound:
        return out_.has_masks() ? WEFT_FLOATS(vrndscale, to, a, immediate | kQuietly)
                                : WEFT_FLOATS(vround, to, a, immediate | kQuietly);
      case Op::kShiftLeft:
        return WEFT_INTEGERS(vpsll, to, a, immediate);
      case Op::kShiftRight:
        return WEFT_INTEGERS(vpsrl, to, a, immediate);
      case Op::kShiftRightSigned:
        return out_.vpsrad(to, a, immediate);
      default:
        return convert(to, a, static_cast<Type>(immediate));
    }
  }

  void convert(const Vector& to, const Vector& a, Type from) {
    if (from == Type::kFloat64) {
      return is_float_ ? out_.vcvtpd2ps(out_.half(to), a) : out_.vcvttpd2dq(out_.half(to), a);
    }
    if (from == Type::kFloat32) {
      return is_wide_ ? out_.vcvtps2pd(to, out_.half(a)) : out_.vcvttps2dq(to, a);
    }
    if (!is_float_) return out_.vpmovsxdq(to, out_.half(a));
    is_wide_ ? out_.vcvtdq2pd(to, out_.half(a)) : out_.vcvtdq2ps(to, a);
  }

  void binary(const Vector& to, const Vector& a, const Xbyak::Operand& b) {
    switch (op_) {
      case Op::kAdd:
        return is_float_ ? WEFT_FLOATS(vadd, to, a, b) : WEFT_INTEGERS(vpadd, to, a, b);
      case Op::kSubtract:
        return is_float_ ? WEFT_FLOATS(vsub, to, a, b) : WEFT_INTEGERS(vpsub, to, a, b);
      case Op::kMultiply:
        return is_float_ ? WEFT_FLOATS(vmul, to, a, b) : multiply_integers(to, a, b);
      case Op::kDivide:
        return WEFT_FLOATS(vdiv, to, a, b);
      case Op::kMin:
        return WEFT_FLOATS(vmin, to, a, b);
      case Op::kMax:
        return WEFT_FLOATS(vmax, to, a, b);
      case Op::kScale:
        return WEFT_FLOATS(vscalef, to, a, b);
      case Op::kAnd:
        return out_.vandps(to, a, b);
      case Op::kOr:
        return out_.vorps(to, a, b);
      case Op::kXor:
        return out_.vxorps(to, a, b);
      case Op::kShiftLeft:
        return WEFT_INTEGERS(vpsllv, to, a, b);
      case Op::kShiftRight:
        return WEFT_INTEGERS(vpsrlv, to, a, b);
      default:
        return is_float_ ? WEFT_FLOATS(vcmp, to, a, b, predicate())
                         : WEFT_INTEGERS(vpcmpeq, to, a, b);
    }
  }

  void multiply_integers(const Vector& to, const Vector& a, const Xbyak::Operand& b) {
    if (!is_wide_ || out_.has_masks()) return WEFT_INTEGERS(vpmull, to, a, b);
    // The product of the lower halves, and the two of a lower with an upper half.
    constexpr uint8_t kSwapHalves = 0xb1;
    const Vector mixed = out_.temporary(1);
    const Vector other = out_.temporary(2);
    out_.vpshufd(mixed, a, kSwapHalves);
    out_.vpmulld(mixed, mixed, b);
    out_.vpsrlq(other, mixed, 32);
    out_.vpaddd(mixed, mixed, other);
    out_.vpsllq(mixed, mixed, 32);
    out_.vpmuludq(other, a, b);
    out_.vpaddq(to, mixed, other);
  }

  // The instruction overwrites a factor or the addend.
  Vector fused(const Vector& wanted) {
    const bool adds = op_ == Op::kMulAdd;
    if (shares_register(a_)) {
      const Vector c = out_.in_vector(c_, 1);
      adds ? WEFT_FLOATS(vfmadd132, wanted, c, out_.source(b_))
           : WEFT_FLOATS(vfnmadd132, wanted, c, out_.source(b_));
    } else {
      out_.copy(kVectors, {Location::Kind::kRegister, wanted.getIdx()}, out_.location(c_));
      const Vector a = out_.in_vector(a_, 1);
      adds ? WEFT_FLOATS(vfmadd231, wanted, a, out_.source(b_))
           : WEFT_FLOATS(vfnmadd231, wanted, a, out_.source(b_));
    }
    return wanted;
  }

  void select(const Vector& to) {
    const Vector no = out_.in_vector(c_, 0);
    if (!out_.has_masks()) return out_.vblendvps(to, no, out_.source(b_), out_.in_vector(a_, 1));
    WEFT_FLOATS(vblendm, to | out_.in_mask(a_, k1), no, out_.source(b_));
  }

  Vector shuffle(const Vector& to) {
    if (a_ == b_) {
      permute(to, a_, out_.in_vector(c_, 2));
      return to;
    }
    if (out_.has_masks()) {
      const Vector result = shares_register(b_) || shares_register(c_) ? out_.temporary(0) : to;
      out_.copy(kVectors, {Location::Kind::kRegister, result.getIdx()}, out_.location(a_));
      out_.vpermt2ps(result, out_.in_vector(c_, 2), out_.source(b_));
      return result;
    }
    // AVX2 permutes each of the two that needs it, and blends.
    const auto indices = out_.program().constant(out_.program().instructions[c_].immediate);
    const size_t lanes = indices.size();
    uint8_t from_b = 0;
    bool moves[2] = {};
    for (size_t i = 0; i < lanes; ++i) {
      from_b |= indices[i] / lanes << i;
      moves[indices[i] / lanes] |= indices[i] % lanes != i;
    }
    const Vector order = moves[0] || moves[1] ? out_.in_vector(c_, 2) : to;
    const auto arranged = [&](int value, int which) {
      if (!moves[which]) return out_.in_vector(value, which);
      permute(out_.temporary(which), value, order);
      return out_.temporary(which);
    };
    const Vector a = arranged(a_, 0);
    out_.vblendps(to, a, arranged(b_, 1), from_b);
    return to;
  }

  void permute(const Vector& to, int value, const Vector& order) {
    if (out_.vector_bytes() > 16) return out_.vpermps(to, order, out_.source(value));
    out_.vpermilps(to, out_.in_vector(value, to.getIdx() == out_.temporary(1).getIdx()), order);
  }

  Assembler& out_;
  int value_;
  const Instruction& instruction_;
  Op op_;
  bool is_wide_;
  bool is_float_;
  int a_;
  int b_;
  int c_;
};

#undef WEFT_FLOATS
#undef WEFT_INTEGERS

}  // namespace

void print_arithmetic(Assembler& out, int value) { Arithmetic(out, value).print(); }

}  // namespace weft::detail::cpu::codegen::x86
