#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <vector>

#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu::spirv {

using Word = uint32_t;
using Words = std::vector<Word>;

// One run of instructions.
class Section {
 public:
  void add(spv::Op op, const Words& operands);
  const Words& words() const { return words_; }

 private:
  Words words_;
};

// A module of one compute entry point, whose sections can be written in any order.
class Module {
 public:
  explicit Module(const MatrixShape& matrices) : matrices_(matrices) {}

  Word new_id() { return bound_++; }

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void use_vulkan_memory_model() { require(spv::CapabilityVulkanMemoryModel); }
  void set_mode(spv::ExecutionMode mode, const Words& operands);
  void decorate(Word id, spv::Decoration decoration, const Words& operands = {});

  // These give the same id for the same arguments. Integers are unsigned: a signed operation is
  // told by its opcode.
  Word type(Type type);
  Word words_type(int count);  // u32, or a vector of them.
  Word pointer_type(spv::StorageClass storage, Word pointee);
  Word array_type(Word element, int length);
  // A buffer's block: an array of `words_type(width)`, as long as the buffer if `length` is 0.
  Word block_type(int width, int length);
  // A block of one `words_type(width)`, for a pointer that is made from an address.
  Word addressed_type(int width, bool is_written);
  Word constant(Type of, uint64_t bits);
  Word number(Word value) { return constant(Type::kU32, value); }

  Word global(spv::StorageClass storage, Word pointee);
  Word local(Word pointee);

  // Append to the function.
  void add(spv::Op op, const Words& operands) { body_.add(op, operands); }
  Word compute(spv::Op op, Word type, Words operands);
  Word call_glsl(Word function, Word type, Words operands);

  Words finish();

 private:
  // Returns the id, and whether it is new. `type` is zero for the declaration of one.
  std::pair<Word, bool> declare(spv::Op op, Word type, const Words& operands);

  Word matrix_type(Type of);

  MatrixShape matrices_;
  Word bound_ = 1;
  const Word main_ = new_id();
  const Word glsl_ = new_id();
  std::set<spv::Capability> capabilities_ = {spv::CapabilityShader};
  std::map<Words, Word> declared_;
  Words interface_;
  Section modes_;
  Section decorations_;
  Section declarations_;
  Section locals_;
  Section body_;
};

}  // namespace weft::detail::gpu::spirv
