// Statement `n` becomes `let vn`, and memory `n` is `mn`. Constants get a `let` too: WGSL folds
// only literal expressions, and refuses those that overflow.

#include "weft/gpu/wgsl/wgsl.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <vector>

namespace weft::detail::gpu {
namespace {

using enum Op;

[[noreturn]] void refuse() { throw std::logic_error("the shader was not legalised for WGSL"); }

std::string_view name_of(Type type) {
  if (is_wide(type)) refuse();
  return type == Type::kBool ? "bool" : is_float(type) ? "f32" : is_signed(type) ? "i32" : "u32";
}

// WGSL lets a shader see a memory as an array of one type only.
enum class Element : uint8_t { kWord, kQuad, kAtomic };

// A write to part of a vector may rewrite all of it, and so race with another thread's.
Element element_of(const Shader& shader, int memory) {
  bool has_quads = false;
  bool writes_parts = false;
  for (const Statement& s : shader.statements) {
    if (s.memory != memory) continue;
    if (s.op != kLoad && s.op != kStore) return Element::kAtomic;
    has_quads |= s.immediate == 4;
    writes_parts |= s.op == kStore && s.immediate < 4;
  }
  return has_quads && !writes_parts ? Element::kQuad : Element::kWord;
}

class Printer {
 public:
  explicit Printer(const Shader& shader) : shader_(shader) {}

  std::string print() && {
    int bindings = 0;
    for (const MemoryInfo& memory : shader_.memories) declare(memory, bindings);
    line("@group(0) @binding({}) var<uniform> parameters: array<vec4u, {}>;", bindings,
         kParameterWords / 4);
    line("@compute @workgroup_size({})", shader_.threads);
    line("fn main(@builtin(workgroup_id) group: vec3u,");
    line("        @builtin(local_invocation_index) thread: u32) {{");
    for (const Statement& statement : shader_.statements) {
      const std::string value = print(statement);
      if (!value.empty()) line("let v{} = {};", id_, value);
      ++id_;
    }
    line("}}");
    return std::move(text_);
  }

 private:
  // Returns nothing, as `print` does for a statement that it has written itself.
  template <class... Args>
  std::string line(fmt::format_string<Args...> pattern, Args&&... args) {
    text_ += fmt::format(pattern, std::forward<Args>(args)...) + '\n';
    return {};
  }

  void declare(const MemoryInfo& memory, int& bindings) {
    const int number = static_cast<int>(elements_.size());
    const Element element = elements_.emplace_back(element_of(shader_, number));
    const bool quads = element == Element::kQuad;
    const char* type = quads ? "vec4u" : element == Element::kWord ? "u32" : "atomic<u32>";
    if (memory.kind == MemoryInfo::Kind::kShared) {
      line("var<workgroup> m{}: array<{}, {}>;", number, type, memory.words / (quads ? 4 : 1));
    } else {
      line("@group(0) @binding({}) var<storage, {}> m{}: array<{}>;", bindings++,
           memory.kind == MemoryInfo::Kind::kInput ? "read" : "read_write", number, type);
    }
  }

  // Returns the expression for the statement's value, or else writes the statement.
  std::string print(const Statement& s) {
    const Id a = s.operands[0];
    const Id b = s.operands[1];
    const Id c = s.operands[2];
    const auto infix = [&](std::string_view op) { return fmt::format("v{} {} v{}", a, op, b); };
    const auto call = [&](std::string_view function) {
      return fmt::format("{}(v{})", function, a);
    };
    switch (s.op) {
      case kConstant:
        if (s.type == Type::kBool) return s.immediate != 0 ? "true" : "false";
        return fmt::format("bitcast<{}>({}u)", name_of(s.type), static_cast<uint32_t>(s.immediate));
      case kParameter:
        return fmt::format("parameters[v{0} / 4][v{0} % 4]", a);
      case kGroup:
        return fmt::format("group[{}]", s.immediate);
      case kThread:
        return "thread";

      case kNegate:
        return s.type == Type::kU32 ? fmt::format("0 - v{}", a) : call("-");
      case kAdd:
        return infix("+");
      case kSubtract:
        return infix("-");
      case kMultiply:
        return infix("*");
      case kDivide:
        return infix("/");
      case kRemainder:
        return infix("%");
      case kMultiplyAdd:
        return fmt::format("fma(v{}, v{}, v{})", a, b, c);
      case kSqrt:
        return call("sqrt");
      case kFloor:
        return call("floor");
      case kTrunc:
        return call("trunc");
      case kRint:
        return call("round");

      case kNot:
        return call(s.type == Type::kBool ? "!" : "~");
      case kAnd:
        return infix("&");
      case kOr:
        return infix("|");
      case kXor:
        return infix(s.type == Type::kBool ? "!=" : "^");
      case kShiftLeft:
        return infix("<<");
      case kShiftRight:
        return infix(">>");
      case kCountBits:
        return call("countOneBits");
      case kHighestBit:
        return call("firstLeadingBit");

      case kEqual:
        return infix("==");
      case kNotEqual:
        return infix("!=");
      case kLess:
        return infix("<");
      case kLessEqual:
        return infix("<=");
      case kSelect:
        return fmt::format("select(v{}, v{}, v{})", c, b, a);
      case kConvert:
        return call(name_of(s.type));
      case kBitcast:
        return fmt::format("bitcast<{}>(v{})", name_of(s.type), a);

      case kVariable:
        return line("var v{} = v{};", id_, a);
      case kRead:
        return fmt::format("v{}", a);
      case kWrite:
        return line("v{} = v{};", a, b);

      case kLoad:
        return load(s);
      case kPart:
        if (shader_.statements[a].immediate == 1) return fmt::format("v{}", a);
        return fmt::format("v{}[{}]", a, s.immediate);
      case kStore:
        return store(s);
      case kAtomicAdd:
        return atomic(s, "Add");
      case kAtomicAnd:
        return atomic(s, "And");
      case kAtomicOr:
        return atomic(s, "Or");
      case kAtomicSwapIfEqual:
        return swap_if_equal(s);
      case kBarrier:
        return line("workgroupBarrier();");

      case kIf:
        return line("if v{} {{", a);
      case kElse:
        return line("}} else {{");
      case kLoop:
        return line("loop {{");
      case kBreakUnless:
        return line("if !v{} {{ break; }}", a);
      case kEndIf:
      case kEndLoop:
        return line("}}");

      case kJoin:
      case kWord:
      case kShuffleXor:
      case kMatrixLoad:
      case kMatrixStore:
      case kMatrixMultiplyAdd:
        break;
    }
    refuse();
  }

  // The place of the word that lies `step` past the index of an access.
  std::string word(const Statement& s, uint64_t step = 0) const {
    if (elements_[s.memory] == Element::kQuad)
      return fmt::format("{}[v{} % 4 + {}]", quad(s), s.operands[0], step);
    return fmt::format("m{}[v{} + {}]", s.memory, s.operands[0], step);
  }

  std::string quad(const Statement& s) const {
    return fmt::format("m{}[v{} / 4]", s.memory, s.operands[0]);
  }

  std::string load(const Statement& s) const {
    const Element element = elements_[s.memory];
    if (element == Element::kQuad && s.immediate == 4) return quad(s);
    std::string words;
    for (uint64_t i = 0; i < s.immediate; ++i) {
      if (i > 0) words += ", ";
      words +=
          element == Element::kAtomic ? fmt::format("atomicLoad(&{})", word(s, i)) : word(s, i);
    }
    return s.immediate == 1 ? words : fmt::format("vec{}({})", s.immediate, words);
  }

  std::string store(const Statement& s) {
    const Element element = elements_[s.memory];
    const auto [index, x, y, z, w] = s.operands;
    if (element == Element::kQuad)
      return line("{} = vec4(v{}, v{}, v{}, v{});", quad(s), x, y, z, w);
    for (uint64_t i = 0; i < s.immediate; ++i) {
      if (element == Element::kAtomic) {
        line("atomicStore(&{}, v{});", word(s, i), s.operands[i + 1]);
      } else {
        line("{} = v{};", word(s, i), s.operands[i + 1]);
      }
    }
    return {};
  }

  std::string atomic(const Statement& s, std::string_view change) const {
    return fmt::format("atomic{}(&{}, v{})", change, word(s), s.operands[1]);
  }

  // WGSL's exchange may fail for no reason, which the IR's may not.
  std::string swap_if_equal(const Statement& s) {
    return line(
        "var v{0}: u32;\n"
        "loop {{\n"
        "let tried = atomicCompareExchangeWeak(&{1}, v{2}, v{3});\n"
        "v{0} = tried.old_value;\n"
        "if tried.exchanged || v{0} != v{2} {{ break; }}\n"
        "}}",
        id_, word(s), s.operands[1], s.operands[2]);
  }

  const Shader& shader_;
  std::vector<Element> elements_;  // Of each memory.
  Id id_ = 0;                      // Of the statement in hand.
  std::string text_;
};

}  // namespace

std::string to_wgsl(const Shader& shader) { return Printer(shader).print(); }

}  // namespace weft::detail::gpu
