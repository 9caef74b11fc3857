#include "weft/gpu/spirv/module.h"

#include <cstring>
#include <string_view>

namespace weft::detail::gpu::spirv {
namespace {

constexpr Word kVersion = 0x10500;  // The highest that Vulkan 1.2 takes.

constexpr std::pair<spv::Capability, std::string_view> kExtensions[] = {
    {spv::CapabilityCooperativeMatrixKHR, "SPV_KHR_cooperative_matrix"},
    {spv::CapabilityBFloat16TypeKHR, "SPV_KHR_bfloat16"},
};

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words literal(std::string_view text) {
  Words words(text.size() / sizeof(Word) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace

void Section::add(spv::Op op, const Words& operands) {
  words_.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | op);
  words_.insert(words_.end(), operands.begin(), operands.end());
}

void Module::set_mode(spv::ExecutionMode mode, const Words& operands) {
  modes_.add(spv::OpExecutionMode, joined({main_, mode}, operands));
}

void Module::decorate(Word id, spv::Decoration decoration, const Words& operands) {
  decorations_.add(spv::OpDecorate, joined({id, decoration}, operands));
}

std::pair<Word, bool> Module::declare(spv::Op op, Word type, const Words& operands) {
  const auto [entry, is_new] = declared_.try_emplace(joined({op, type}, operands));
  if (is_new) {
    const Word id = entry->second = new_id();
    declarations_.add(op, joined(type != 0 ? Words{type, id} : Words{id}, operands));
  }
  return {entry->second, is_new};
}

Word Module::type(Type type) {
  if (type == Type::kNone) return declare(spv::OpTypeVoid, 0, {}).first;
  if (type == Type::kBool) return declare(spv::OpTypeBool, 0, {}).first;
  if (type >= Type::kLeftMatrix) return matrix_type(type);
  if (is_wide(type)) require(is_float(type) ? spv::CapabilityFloat64 : spv::CapabilityInt64);
  const Word bits = is_wide(type) ? 64 : 32;
  return is_float(type) ? declare(spv::OpTypeFloat, 0, {bits}).first
                        : declare(spv::OpTypeInt, 0, {bits, 0}).first;
}

Word Module::matrix_type(Type of) {
  require(spv::CapabilityCooperativeMatrixKHR);
  const auto [m, n, k, is_bfloat16] = matrices_;
  Words half = {16};
  if (is_bfloat16) {
    require(spv::CapabilityBFloat16TypeKHR);
    require(spv::CapabilityBFloat16CooperativeMatrixKHR);
    half.push_back(spv::FPEncodingBFloat16KHR);
  } else {
    require(spv::CapabilityFloat16);
  }
  const bool is_left = of == Type::kLeftMatrix;
  const bool is_right = of == Type::kRightMatrix;
  const Word element =
      is_left || is_right ? declare(spv::OpTypeFloat, 0, half).first : type(Type::kF32);
  const Word use = is_left    ? spv::CooperativeMatrixUseMatrixAKHR
                   : is_right ? spv::CooperativeMatrixUseMatrixBKHR
                              : spv::CooperativeMatrixUseMatrixAccumulatorKHR;
  return declare(spv::OpTypeCooperativeMatrixKHR, 0,
                 {element, number(spv::ScopeSubgroup), number(is_right ? k : m),
                  number(is_left ? k : n), number(use)})
      .first;
}

Word Module::words_type(int count) {
  const Word word = type(Type::kU32);
  return count == 1 ? word : declare(spv::OpTypeVector, 0, {word, static_cast<Word>(count)}).first;
}

Word Module::pointer_type(spv::StorageClass storage, Word pointee) {
  return declare(spv::OpTypePointer, 0, {storage, pointee}).first;
}

Word Module::array_type(Word element, int length) {
  return declare(spv::OpTypeArray, 0, {element, number(length)}).first;
}

Word Module::block_type(int width, int length) {
  // Its array has a stride, which one in shared memory must not, so the two are never merged.
  const auto [entry, is_new] = declared_.try_emplace(
      {spv::OpTypeStruct, static_cast<Word>(width), static_cast<Word>(length)});
  if (!is_new) return entry->second;
  const Word array = new_id();
  const Word block = entry->second = new_id();
  if (length == 0) {
    declarations_.add(spv::OpTypeRuntimeArray, {array, words_type(width)});
  } else {
    declarations_.add(spv::OpTypeArray, {array, words_type(width), number(length)});
  }
  declarations_.add(spv::OpTypeStruct, {block, array});
  decorate(array, spv::DecorationArrayStride, {static_cast<Word>(width * sizeof(Word))});
  decorate(block, spv::DecorationBlock);
  decorations_.add(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
  return block;
}

Word Module::addressed_type(int width, bool is_written) {
  require(spv::CapabilityPhysicalStorageBufferAddresses);
  const auto [entry, is_new] =
      declared_.try_emplace({spv::OpConvertUToPtr, static_cast<Word>(width), is_written ? 1u : 0u});
  if (!is_new) return entry->second;
  const Word block = entry->second = new_id();
  declarations_.add(spv::OpTypeStruct, {block, words_type(width)});
  decorate(block, spv::DecorationBlock);
  decorations_.add(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
  if (!is_written) decorations_.add(spv::OpMemberDecorate, {block, 0, spv::DecorationNonWritable});
  return block;
}

Word Module::constant(Type of, uint64_t bits) {
  if (of == Type::kSumMatrix) {
    return declare(spv::OpConstantComposite, type(of), {constant(Type::kF32, 0)}).first;
  }
  if (of == Type::kBool) {
    return declare(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type(of), {}).first;
  }
  Words words = {static_cast<Word>(bits)};
  if (is_wide(of)) words.push_back(static_cast<Word>(bits >> 32));
  return declare(spv::OpConstant, type(of), words).first;
}

Word Module::global(spv::StorageClass storage, Word pointee) {
  const Word pointer = pointer_type(storage, pointee);
  interface_.push_back(new_id());
  declarations_.add(spv::OpVariable, {pointer, interface_.back(), storage});
  return interface_.back();
}

Word Module::local(Word pointee) {
  const Word id = new_id();
  const Word pointer = pointer_type(spv::StorageClassFunction, pointee);
  locals_.add(spv::OpVariable, {pointer, id, spv::StorageClassFunction});
  return id;
}

Word Module::compute(spv::Op op, Word type, Words operands) {
  const Word id = new_id();
  operands.insert(operands.begin(), {type, id});
  add(op, operands);
  return id;
}

Word Module::call_glsl(Word function, Word type, Words operands) {
  operands.insert(operands.begin(), {glsl_, function});
  return compute(spv::OpExtInst, type, std::move(operands));
}

Words Module::finish() {
  const Word nothing = type(Type::kNone);
  const Word signature = declare(spv::OpTypeFunction, 0, {nothing}).first;

  Section head;
  for (const spv::Capability capability : capabilities_) head.add(spv::OpCapability, {capability});
  for (const auto& [capability, extension] : kExtensions) {
    if (capabilities_.contains(capability)) head.add(spv::OpExtension, literal(extension));
  }
  head.add(spv::OpExtInstImport, joined({glsl_}, literal("GLSL.std.450")));
  const bool is_vulkans = capabilities_.contains(spv::CapabilityVulkanMemoryModel);
  const bool has_addresses = capabilities_.contains(spv::CapabilityPhysicalStorageBufferAddresses);
  head.add(spv::OpMemoryModel, {has_addresses ? spv::AddressingModelPhysicalStorageBuffer64
                                              : spv::AddressingModelLogical,
                                is_vulkans ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
  head.add(spv::OpEntryPoint,
           joined(joined({spv::ExecutionModelGLCompute, main_}, literal("main")), interface_));
  Section opening;
  opening.add(spv::OpFunction, {nothing, main_, spv::FunctionControlMaskNone, signature});
  opening.add(spv::OpLabel, {new_id()});
  add(spv::OpReturn, {});
  add(spv::OpFunctionEnd, {});

  Words words = {spv::MagicNumber, kVersion, /*generator=*/0, bound_, /*schema=*/0};
  for (const Section* section :
       {&head, &modes_, &decorations_, &declarations_, &opening, &locals_, &body_}) {
    words = joined(std::move(words), section->words());
  }
  return words;
}

}  // namespace weft::detail::gpu::spirv
