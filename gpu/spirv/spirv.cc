#include "weft/gpu/spirv/spirv.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <span>

#include "weft/gpu/spirv/module.h"

namespace weft::detail::gpu {
namespace spirv {
namespace {

using enum Op;

// The opcodes of one operation, by the type of its operands.
struct Opcodes {
  spv::Op of(Type type) const {
    return is_float(type) ? floating : is_signed(type) ? signed_integer : unsigned_integer;
  }

  spv::Op unsigned_integer;
  spv::Op signed_integer;
  spv::Op floating = spv::OpNop;
};

class Printer {
 public:
  Printer(const Shader& shader, const Capabilities& capabilities)
      : shader_(shader),
        capabilities_(capabilities),
        uses_subgroups_(shader.uses_subgroups()),
        has_vulkan_memory_model_(capabilities.needs_queue_family_scope || shader.has_matrices()),
        shared_widths_(shader.memories.size(), 1),
        module_(shader.matrices) {
    for (const Statement& statement : shader.statements) {
      uses_float64_ |= statement.type == Type::kF64;
      const bool is_wide =
          statement.immediate == 4 || statement.op == kMatrixLoad || statement.op == kMatrixStore;
      if (statement.memory >= 0 && is_wide) shared_widths_[statement.memory] = 4;
    }
  }

  Words print() {
    module_.set_mode(spv::ExecutionModeLocalSize, {static_cast<Word>(shader_.threads), 1, 1});
    set_float_modes(32, capabilities_.keeps_subnormals32, capabilities_.rounds_to_even32);
    if (uses_float64_)
      set_float_modes(64, capabilities_.keeps_subnormals64, capabilities_.rounds_to_even64);
    if (has_vulkan_memory_model_) module_.use_vulkan_memory_model();
    for (const MemoryInfo& memory : shader_.memories) {
      addresses_.push_back(memory.address >= 0 ? read_address(memory.address) : 0);
    }
    for (const Statement& statement : shader_.statements) ids_.push_back(print(statement));
    return module_.finish();
  }

 private:
  // The labels of an open `if` (else, end) or loop (start, continue, end).
  struct Construct {
    Word start;
    Word next;
    Word end;
  };

  void set_float_modes(Word bits, bool keeps_subnormals, bool rounds_to_even) {
    if (capabilities_.keeps_special_values) {
      module_.require(spv::CapabilitySignedZeroInfNanPreserve);
      module_.set_mode(spv::ExecutionModeSignedZeroInfNanPreserve, {bits});
    }
    if (keeps_subnormals) {
      module_.require(spv::CapabilityDenormPreserve);
      module_.set_mode(spv::ExecutionModeDenormPreserve, {bits});
    }
    if (rounds_to_even) {
      module_.require(spv::CapabilityRoundingModeRTE);
      module_.set_mode(spv::ExecutionModeRoundingModeRTE, {bits});
    }
  }

  // Returns the id of the statement's value, or zero.
  Word print(const Statement& s) {
    switch (s.op) {
      case kConstant:
        return module_.constant(s.type, s.immediate);
      case kParameter:
        return parameter(in_quads(s.operands[0]));
      case kGroup:
        return module_.compute(spv::OpCompositeExtract, word(),
                               {read(spv::BuiltInWorkgroupId, 3), static_cast<Word>(s.immediate)});
      case kThread:
        return thread();

      case kNegate:
        return apply(s, {spv::OpSNegate, spv::OpSNegate, spv::OpFNegate});
      case kAdd:
        return rounded_alone(s, apply(s, {spv::OpIAdd, spv::OpIAdd, spv::OpFAdd}));
      case kSubtract:
        return rounded_alone(s, apply(s, {spv::OpISub, spv::OpISub, spv::OpFSub}));
      case kMultiply:
        return rounded_alone(s, apply(s, {spv::OpIMul, spv::OpIMul, spv::OpFMul}));
      case kDivide:
        return rounded_alone(s, apply(s, {spv::OpUDiv, spv::OpNop, spv::OpFDiv}));
      case kRemainder:
        return apply(s, spv::OpUMod);
      case kMultiplyAdd:
        return rounded_alone(s, call(s, GLSLstd450Fma));
      case kSqrt:
        return call(s, GLSLstd450Sqrt);
      case kFloor:
        return call(s, GLSLstd450Floor);
      case kTrunc:
        return call(s, GLSLstd450Trunc);
      case kRint:
        return call(s, GLSLstd450RoundEven);

      case kNot:
        return apply(s, s.type == Type::kBool ? spv::OpLogicalNot : spv::OpNot);
      case kAnd:
        return apply(s, s.type == Type::kBool ? spv::OpLogicalAnd : spv::OpBitwiseAnd);
      case kOr:
        return apply(s, s.type == Type::kBool ? spv::OpLogicalOr : spv::OpBitwiseOr);
      case kXor:
        return apply(s, s.type == Type::kBool ? spv::OpLogicalNotEqual : spv::OpBitwiseXor);
      case kShiftLeft:
        return apply(s, spv::OpShiftLeftLogical);
      case kShiftRight:
        return apply(s, {spv::OpShiftRightLogical, spv::OpShiftRightArithmetic});
      case kCountBits:
        return apply(s, spv::OpBitCount);
      case kHighestBit:
        return call(s, GLSLstd450FindUMsb);

      case kEqual:
        return apply(s, {spv::OpIEqual, spv::OpIEqual, spv::OpFOrdEqual});
      case kNotEqual:
        return apply(s, {spv::OpINotEqual, spv::OpINotEqual, spv::OpFUnordNotEqual});
      case kLess:
        return apply(s, {spv::OpULessThan, spv::OpSLessThan, spv::OpFOrdLessThan});
      case kLessEqual:
        return apply(s, {spv::OpULessThanEqual, spv::OpSLessThanEqual, spv::OpFOrdLessThanEqual});
      case kSelect:
        return apply(s, spv::OpSelect);

      case kConvert:
        return convert(s);
      case kBitcast:
        return reinterpret(s);
      case kJoin:
        return module_.compute(spv::OpBitcast, module_.type(s.type), {vector(operands(s))});
      case kWord:
        return part(module_.compute(spv::OpBitcast, module_.words_type(2), operands(s)), s);

      case kVariable: {
        const Word variable = module_.local(module_.type(s.type));
        module_.add(spv::OpStore, {variable, ids_[s.operands[0]]});
        return variable;
      }
      case kRead:
        return apply(s, spv::OpLoad);
      case kWrite:
        module_.add(spv::OpStore, operands(s));
        return 0;

      case kLoad:
        return load(s);
      case kPart:
        return operand(s).immediate == 1 ? ids_[s.operands[0]] : part(ids_[s.operands[0]], s);
      case kStore:
        return store(s);
      case kAtomicAdd:
        return atomic(s, spv::OpAtomicIAdd);
      case kAtomicAnd:
        return atomic(s, spv::OpAtomicAnd);
      case kAtomicOr:
        return atomic(s, spv::OpAtomicOr);
      case kAtomicSwapIfEqual:
        return atomic(s, spv::OpAtomicCompareExchange);

      case kBarrier:
        return barrier();
      case kShuffleXor:
        module_.require(spv::CapabilityGroupNonUniformShuffle);
        return module_.compute(
            spv::OpGroupNonUniformShuffleXor, word(),
            {module_.number(spv::ScopeSubgroup), ids_[s.operands[0]], ids_[s.operands[1]]});
      case kMatrixLoad:
        return module_.compute(spv::OpCooperativeMatrixLoadKHR, module_.type(s.type),
                               matrix_access(s));
      case kMatrixStore: {
        Words arguments = matrix_access(s);
        arguments.insert(arguments.begin() + 1, ids_[s.operands[2]]);
        module_.add(spv::OpCooperativeMatrixStoreKHR, arguments);
        return 0;
      }
      case kMatrixMultiplyAdd:
        return apply(s, spv::OpCooperativeMatrixMulAddKHR);

      case kIf:
      case kElse:
      case kEndIf:
      case kLoop:
      case kBreakUnless:
      case kEndLoop:
        control(s);
        return 0;
    }
    __builtin_unreachable();
  }

  Word word() { return module_.type(Type::kU32); }

  const Statement& operand(const Statement& s) const { return shader_.statements[s.operands[0]]; }

  Words operands(const Statement& s, int first = 0) const {
    Words ids;
    for (size_t i = first; i < s.operands.size() && s.operands[i] != kNoId; ++i) {
      ids.push_back(ids_[s.operands[i]]);
    }
    return ids;
  }

  Word apply(const Statement& s, spv::Op op) {
    return module_.compute(op, module_.type(s.type), operands(s));
  }

  Word apply(const Statement& s, const Opcodes& opcodes) {
    return apply(s, opcodes.of(operand(s).type));
  }

  Word rounded_alone(const Statement& s, Word id) {
    if (is_float(s.type)) module_.decorate(id, spv::DecorationNoContraction);
    return id;
  }

  Word call(const Statement& s, GLSLstd450 function) {
    return module_.call_glsl(function, module_.type(s.type), operands(s));
  }

  Word convert(const Statement& s) {
    const Type from = operand(s).type;
    if (is_float(s.type))
      return apply(s, {spv::OpConvertUToF, spv::OpConvertSToF, spv::OpFConvert});
    if (is_float(from))
      return apply(s, is_signed(s.type) ? spv::OpConvertFToS : spv::OpConvertFToU);
    return is_wide(from) == is_wide(s.type) ? reinterpret(s)
                                            : apply(s, {spv::OpUConvert, spv::OpSConvert});
  }

  Word reinterpret(const Statement& s) {
    const bool same = module_.type(s.type) == module_.type(operand(s).type);
    return same ? ids_[s.operands[0]] : apply(s, spv::OpBitcast);
  }

  Word vector(const Words& words) {
    if (words.size() == 1) return words[0];
    return module_.compute(spv::OpCompositeConstruct, module_.words_type(std::ssize(words)), words);
  }

  Word part(Word vector, const Statement& s) {
    return module_.compute(spv::OpCompositeExtract, word(),
                           {vector, static_cast<Word>(s.immediate)});
  }

  Word with_number(spv::Op op, Word id, Word number) {
    return module_.compute(op, word(), {id, module_.number(number)});
  }

  Word read(spv::BuiltIn builtin, int width) {
    Word& variable = builtins_[builtin];
    if (variable == 0) {
      variable = module_.global(spv::StorageClassInput, module_.words_type(width));
      module_.decorate(variable, spv::DecorationBuiltIn, {builtin});
    }
    return module_.compute(spv::OpLoad, module_.words_type(width), {variable});
  }

  // Nothing ties a thread's local index to its place in a subgroup, so subgroups need the latter.
  Word thread() {
    if (!uses_subgroups_) return read(spv::BuiltInLocalInvocationIndex, 1);
    module_.require(spv::CapabilityGroupNonUniform);
    const Word first =
        with_number(spv::OpIMul, read(spv::BuiltInSubgroupId, 1), capabilities_.subgroup_size);
    return module_.compute(spv::OpIAdd, word(),
                           {first, read(spv::BuiltInSubgroupLocalInvocationId, 1)});
  }

  // At the binding that follows those of the memories before `position`.
  Word bind(spv::StorageClass storage, Word block, size_t position) {
    const auto binding =
        std::ranges::count_if(std::span(shader_.memories).first(position), &MemoryInfo::is_bound);
    const Word variable = module_.global(storage, block);
    module_.decorate(variable, spv::DecorationDescriptorSet, {0});
    module_.decorate(variable, spv::DecorationBinding, {static_cast<Word>(binding)});
    return variable;
  }

  // The indices of word `index` in an array of vectors of four.
  Words in_quads(Id index) {
    if (const Statement& known = shader_.statements[index]; known.op == kConstant) {
      return {module_.number(known.immediate / 4), module_.number(known.immediate % 4)};
    }
    return {with_number(spv::OpShiftRightLogical, ids_[index], 2),
            with_number(spv::OpBitwiseAnd, ids_[index], 3)};
  }

  Word chain(spv::StorageClass storage, int width, Words path, const Words& rest) {
    path.insert(path.end(), rest.begin(), rest.end());
    const Word pointer = module_.pointer_type(storage, module_.words_type(width));
    return module_.compute(spv::OpAccessChain, pointer, std::move(path));
  }

  Word parameter(const Words& indices) {
    if (parameters_ == 0) {
      parameters_ = bind(spv::StorageClassUniform, module_.block_type(4, kParameterWords / 4),
                         shader_.memories.size());
    }
    const Word pointer =
        chain(spv::StorageClassUniform, 1, {parameters_, module_.number(0)}, indices);
    return module_.compute(spv::OpLoad, word(), {pointer});
  }

  Word read_address(Word first) {
    const auto half = [&](Word at) {
      return parameter({module_.number(at / 4), module_.number(at % 4)});
    };
    return module_.compute(spv::OpBitcast, module_.type(Type::kU64),
                           {vector({half(first), half(first + 1)})});
  }

  bool is_shared(const Statement& s) const {
    return shader_.memories[s.memory].kind == MemoryInfo::Kind::kShared;
  }

  // A buffer is declared once for each width of access, and shared memory once.
  Word variable(int memory, int width) {
    Word& variable = memories_[{memory, width}];
    if (variable != 0) return variable;
    const auto& [kind, words, address] = shader_.memories[memory];
    if (kind == MemoryInfo::Kind::kShared) {
      const Word array = module_.array_type(module_.words_type(width), words / width);
      return variable = module_.global(spv::StorageClassWorkgroup, array);
    }
    variable = bind(spv::StorageClassStorageBuffer, module_.block_type(width, 0), memory);
    const bool is_input = kind == MemoryInfo::Kind::kInput;
    module_.decorate(variable, is_input ? spv::DecorationNonWritable : spv::DecorationAliased);
    return variable;
  }

  // The offset is worked out in 64 bits, which a driver need not do for an index.
  Word addressed(const Statement& s) {
    const Word wide = module_.type(Type::kU64);
    const Word index = module_.compute(spv::OpUConvert, wide, {ids_[s.operands[0]]});
    const Word offset = module_.compute(spv::OpShiftLeftLogical, wide, {index, module_.number(2)});
    const Word address = module_.compute(spv::OpIAdd, wide, {addresses_[s.memory], offset});
    const int width = static_cast<int>(s.immediate);
    const bool is_written = shader_.memories[s.memory].kind == MemoryInfo::Kind::kOutput;
    constexpr auto kStorage = spv::StorageClassPhysicalStorageBuffer;
    const Word type = module_.pointer_type(kStorage, module_.addressed_type(width, is_written));
    return chain(kStorage, width, {module_.compute(spv::OpConvertUToPtr, type, {address})},
                 {module_.number(0)});
  }

  // Pointers to the words that `s` accesses: one to all of them, or else one to each.
  Words pointers(const Statement& s) {
    const int count = static_cast<int>(s.immediate);
    const Word index = ids_[s.operands[0]];
    const auto whole = [&] {
      if (count == 1) return index;
      return with_number(spv::OpShiftRightLogical, index, std::countr_zero(s.immediate));
    };
    if (addresses_[s.memory] != 0) return {addressed(s)};
    if (!is_shared(s)) {
      return {chain(spv::StorageClassStorageBuffer, count,
                    {variable(s.memory, count), module_.number(0)}, {whole()})};
    }
    const int width = shared_widths_[s.memory];
    const Word array = variable(s.memory, width);
    if (count == width) return {chain(spv::StorageClassWorkgroup, count, {array}, {whole()})};
    Words path = width == 1 ? Words{index} : in_quads(s.operands[0]);
    Words each;
    for (int i = 0; i < count; ++i) {
      if (i > 0) path.back() = with_number(spv::OpIAdd, path.back(), 1);
      each.push_back(chain(spv::StorageClassWorkgroup, 1, {array}, path));
    }
    return each;
  }

  // In the Vulkan memory model, a barrier orders only the accesses that say that they are shared.
  Words access(const Statement& s, Words operands) const {
    if (has_vulkan_memory_model_ && is_shared(s)) {
      operands.push_back(spv::MemoryAccessNonPrivatePointerMask);
    } else if (addresses_[s.memory] != 0) {
      operands.insert(operands.end(), {spv::MemoryAccessAlignedMask,
                                       static_cast<Word>(s.immediate * sizeof(Word))});
    }
    return operands;
  }

  // The pointer, the layout and the stride, which both count vectors of four words.
  Words matrix_access(const Statement& s) {
    const auto in_vectors = [&](Id words) {
      return with_number(spv::OpShiftRightLogical, ids_[words], 2);
    };
    const Word first =
        chain(spv::StorageClassWorkgroup, 4, {variable(s.memory, 4)}, {in_vectors(s.operands[0])});
    const Word layout = s.immediate == 0 ? spv::CooperativeMatrixLayoutRowMajorKHR
                                         : spv::CooperativeMatrixLayoutColumnMajorKHR;
    return access(s, {first, module_.number(layout), in_vectors(s.operands[1])});
  }

  Word load(const Statement& s) {
    Words loaded = pointers(s);
    const Word type = module_.words_type(static_cast<int>(s.immediate / loaded.size()));
    for (Word& id : loaded) id = module_.compute(spv::OpLoad, type, access(s, {id}));
    return vector(loaded);
  }

  Word store(const Statement& s) {
    const Words to = pointers(s);
    const Words values = to.size() == 1 ? Words{vector(operands(s, 1))} : operands(s, 1);
    for (size_t i = 0; i < to.size(); ++i) module_.add(spv::OpStore, access(s, {to[i], values[i]}));
    return 0;
  }

  Word atomic(const Statement& s, spv::Op op) {
    const spv::Scope all_groups =
        has_vulkan_memory_model_ ? spv::ScopeQueueFamily : spv::ScopeDevice;
    const Word scope = module_.number(is_shared(s) ? spv::ScopeWorkgroup : all_groups);
    const Word relaxed = module_.number(spv::MemorySemanticsMaskNone);
    Words arguments = {pointers(s)[0], scope, relaxed};
    if (s.op == kAtomicSwapIfEqual)
      arguments.insert(arguments.end(), {relaxed, ids_[s.operands[2]]});
    arguments.push_back(ids_[s.operands[1]]);
    return module_.compute(op, word(), std::move(arguments));
  }

  Word barrier() {
    const Word group = module_.number(spv::ScopeWorkgroup);
    Word ordering =
        spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask;
    if (has_vulkan_memory_model_) {
      ordering |= spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask;
    }
    module_.add(spv::OpControlBarrier, {group, group, module_.number(ordering)});
    return 0;
  }

  void branch(Word to, Word then_start) {
    module_.add(spv::OpBranch, {to});
    module_.add(spv::OpLabel, {then_start});
  }

  void branch_unless(const Statement& s, Word to) {
    const Word otherwise = module_.new_id();
    module_.add(spv::OpBranchConditional, {ids_[s.operands[0]], otherwise, to});
    module_.add(spv::OpLabel, {otherwise});
  }

  void control(const Statement& s) {
    if (s.op == kIf || s.op == kLoop) {
      open_.push_back({module_.new_id(), module_.new_id(), module_.new_id()});
    }
    const auto [start, next, end] = open_.back();
    if (s.op == kIf) {
      module_.add(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
      branch_unless(s, next);
    } else if (s.op == kElse) {
      branch(end, next);
    } else if (s.op == kEndIf) {
      branch(end, end);
    } else if (s.op == kLoop) {
      branch(start, start);
      module_.add(spv::OpLoopMerge, {end, next, spv::LoopControlMaskNone});
      const Word body = module_.new_id();
      branch(body, body);
    } else if (s.op == kBreakUnless) {
      branch_unless(s, end);
    } else {
      branch(next, next);
      branch(start, end);
    }
    if (s.op == kEndIf || s.op == kEndLoop) open_.pop_back();
  }

  const Shader& shader_;
  const Capabilities& capabilities_;
  bool uses_subgroups_;
  bool has_vulkan_memory_model_;
  bool uses_float64_ = false;
  std::vector<int> shared_widths_;

  Module module_;
  Words addresses_;  // Of each memory, or zero.
  Words ids_;        // Of each statement so far.
  std::vector<Construct> open_;
  std::map<spv::BuiltIn, Word> builtins_;
  std::map<std::pair<int, int>, Word> memories_;
  Word parameters_ = 0;
};

}  // namespace
}  // namespace spirv

std::vector<uint32_t> to_spirv(const Shader& shader, const Capabilities& capabilities) {
  return spirv::Printer(shader, capabilities).print();
}

}  // namespace weft::detail::gpu
