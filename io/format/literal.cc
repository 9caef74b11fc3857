#include "weft/io/format/literal.h"

#include <algorithm>
#include <charconv>

#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Records nest 64 deep, each a tuple in a list. The dict and a field's shape make two more.
constexpr int kMaxDepth = 2 * 64 + 2;
// Enough for a million fields, while the tree stays under 50 MB.
constexpr size_t kMaxValues = 3'000'000;

// Removes the escape after a backslash from `text`, and appends what it stands for.
void unescape(std::string_view& text, std::string& result) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char letter = text[0];
  const size_t hex_digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (const size_t found = kLetters.find(letter); found != std::string_view::npos) {
    result += kMeanings[found];
    text.remove_prefix(1);
  } else if (hex_digits > 0 || (letter >= '0' && letter <= '7')) {
    const std::string_view digits = hex_digits > 0 ? text.substr(1, hex_digits) : text.substr(0, 3);
    uint32_t code = 0;
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, hex_digits > 0 ? 16 : 8)
            .ptr;
    if (end - digits.data() < static_cast<ptrdiff_t>(hex_digits) || code > kLastCodePoint) {
      fail("the header has a malformed escape \\{}{}", letter, escape(digits));
    }
    append_utf8(result, code);
    text.remove_prefix(end - text.data());
  } else {
    result += '\\';  // Python keeps an escape that it does not know.
  }
}

}  // namespace

class LiteralTree::Parser {
 public:
  Parser(std::string_view source, std::vector<Literal>& nodes) : rest_(source), nodes_(nodes) {}

  void value(int depth) {
    if (nodes_.size() == kMaxValues) fail("the header has more than {} values", kMaxValues);
    skip_space();
    const char* start = rest_.data();
    const size_t index = nodes_.size();
    nodes_.emplace_back();
    const Kind kind = take("(")   ? items(Kind::kTuple, ")", index, depth + 1)
                      : take("[") ? items(Kind::kList, "]", index, depth + 1)
                      : take("{") ? items(Kind::kDict, "}", index, depth + 1)
                                  : atom();
    Literal& node = nodes_[index];
    node.kind_ = kind;
    node.start_ = start;
    node.length_ = rest_.data() - start;
    node.descendants_ = nodes_.size() - index - 1;
  }

  void expect_end() {
    skip_space();
    if (!rest_.empty()) unexpected("its end");
  }

 private:
  using Kind = Literal::Kind;

  Kind items(Kind kind, std::string_view closer, size_t index, int depth) {
    if (depth > kMaxDepth) {
      fail("the header nests more than {} brackets, or 64 records, deep", kMaxDepth);
    }
    for (bool is_first = true; !take_token(closer); is_first = false) {
      value(depth);
      if (kind == Kind::kDict) {
        if (!take_token(":")) unexpected("a colon");
        value(depth);
      }
      if (take_token(",")) continue;
      if (!take_token(closer)) unexpected("a comma or a closing bracket");
      nodes_[index].only_groups_ = kind == Kind::kTuple && is_first;
      break;
    }
    return kind;
  }

  Kind atom() {
    if (take("True") || take("False")) return Kind::kBool;
    if (take("None")) return Kind::kNone;
    for (const std::string_view opener : {"'", "\"", "u'", "u\""}) {
      if (take(opener)) {
        skip_string(opener.back());
        return Kind::kString;
      }
    }
    take("-");
    if (skip_while([](char c) { return c >= '0' && c <= '9'; }) == 0) unexpected("a value");
    take("L");
    return Kind::kInteger;
  }

  void skip_string(char quote) {
    size_t length = 0;
    while (length < rest_.size() && rest_[length] != quote) length += rest_[length] == '\\' ? 2 : 1;
    if (length >= rest_.size()) unexpected("a closing quote");
    rest_.remove_prefix(length + 1);
  }

  template <class Predicate>
  size_t skip_while(const Predicate& predicate) {
    const size_t count = std::ranges::find_if_not(rest_, predicate) - rest_.begin();
    rest_.remove_prefix(count);
    return count;
  }

  void skip_space() {
    skip_while([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool take_token(std::string_view text) {
    skip_space();
    return take(text);
  }

  [[noreturn]] void unexpected(std::string_view expected) const {
    fail("the header is malformed: expected {}, found {}", expected, quote(rest_.substr(0, 20)));
  }

  std::string_view rest_;
  std::vector<Literal>& nodes_;
};

LiteralTree::LiteralTree(std::string_view source) {
  nodes_.reserve(std::min(source.size(), kMaxValues));
  Parser parser(source, nodes_);
  parser.value(0);
  parser.expect_end();
}

const Literal& Literal::Iterator::operator*() const {
  const Literal* node = node_;
  while (node->only_groups_) ++node;
  return *node;
}

std::string Literal::string() const {
  std::string_view text = source().substr(*start_ == 'u' ? 2 : 1);
  text.remove_suffix(1);
  std::string result;
  while (!text.empty()) {
    const char next = text[0];
    text.remove_prefix(1);
    if (next == '\\') {
      unescape(text, result);
    } else {
      result += next;
    }
  }
  return result;
}

std::optional<int64_t> Literal::integer() const {
  int64_t value = 0;
  const auto result = std::from_chars(start_, start_ + length_, value);
  return result.ec == std::errc() ? std::optional(value) : std::nullopt;
}

}  // namespace weft::detail::io
