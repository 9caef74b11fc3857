#pragma once

#include <functional>
#include <optional>

#include "weft/gpu/ir/builder.h"
#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu {

// Writes what replaces a statement and returns its value, or returns nothing to keep it.
// `operands` are the replacements of its own.
using Rule = std::function<std::optional<Value>(const Statement&, const Values& operands)>;

// Passes each statement of `shader` through `rule`, into the shader that is being built.
void replay(const Shader& shader, const Rule& rule);

// The same into a new shader.
Shader rewrite(const Shader& shader, const Rule& rule);

// The statement as it is, but for its operands.
Value emit_with(Statement statement, const Values& operands);

Value with_top_word_xor(Value x, Value mask);

// The same float, though the driver cannot tell.
Value hidden(Value x);

// A rule for the statements that only move a value: it does the same to each of its words, and
// assembles the results with `from_words`. As `words_of` sees through that, an assembled value dies
// unless something computes with it. A variable becomes one for each word, assembled likewise.
std::optional<Value> move_by_words(const Statement& statement, const Values& operands);

}  // namespace weft::detail::gpu
