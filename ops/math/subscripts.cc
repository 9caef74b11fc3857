#include "weft/ops/math/subscripts.h"

#include <algorithm>

#include "weft/array/prim.h"

namespace weft::detail {
namespace {

static_assert(kMaxRank <= 'A', "the codes of broadcast axes must not be letters");

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// The subscripts of one operand, or of the result.
class Group {
 public:
  explicit Group(std::string_view text) : letters_(text), ellipsis_(text.find("...")) {
    if (has_ellipsis()) letters_.erase(ellipsis_, 3);
    std::erase(letters_, ' ');
    if (!std::ranges::all_of(letters_, is_letter)) {
      throw ValueError(message("subscripts must be letters and at most one '...', got {:?}", text));
    }
    if (has_ellipsis()) ellipsis_ = std::ranges::count_if(text.substr(0, ellipsis_), is_letter);
  }

  bool has_ellipsis() const { return ellipsis_ != std::string::npos; }
  int letter_count() const { return static_cast<int>(letters_.size()); }

  // Broadcast axes line up from the right, so the last one always has the same code.
  Labels expand(int broadcast_axes) const {
    Labels labels = letters_;
    for (int i = 1; i <= broadcast_axes; ++i) {
      labels.insert(ellipsis_, 1, static_cast<char>(kMaxRank - i));
    }
    return labels;
  }

 private:
  std::string letters_;
  size_t ellipsis_;
};

// The broadcast axes, then the letters that appear once, in alphabetical order.
Labels implicit_result(const Labels& all, int broadcast_axes) {
  Labels once;
  for (const char label : all) {
    if (is_letter(label) && std::ranges::count(all, label) == 1) once += label;
  }
  std::ranges::sort(once);
  return Group("...").expand(broadcast_axes) + once;
}

Labels explicit_result(std::string_view text, const Labels& all, int broadcast_axes) {
  const Group group(text);
  if (broadcast_axes > 0 && !group.has_ellipsis()) {
    throw ValueError(message("the result '{}' needs '...' for the axes that broadcast", text));
  }
  Labels result = group.expand(broadcast_axes);
  for (const char label : result) {
    if (std::ranges::count(result, label) > 1) {
      throw ValueError(message("the result has subscript '{}' more than once", label));
    }
    if (all.find(label) == Labels::npos) {
      throw ValueError(message("the result has subscript '{}', which no operand has", label));
    }
  }
  return result;
}

}  // namespace

Subscripts parse_subscripts(std::string_view text, std::span<const Array> operands) {
  const size_t arrow = text.find("->");
  std::string_view rest = text.substr(0, arrow);
  const int64_t named = std::ranges::count(rest, ',') + 1;
  if (named != std::ssize(operands)) {
    throw ValueError(message("{:?} is for {} operands, got {}", text, named, operands.size()));
  }

  Subscripts subscripts;
  Labels all;
  int broadcast_axes = 0;
  for (const Array& operand : operands) {
    const std::string_view own = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(own.size() + 1, rest.size()));
    const Group group(own);
    const int unnamed = operand.ndim() - group.letter_count();
    if (unnamed < 0 || (unnamed > 0 && !group.has_ellipsis())) {
      throw ShapeError(message("subscripts '{}' do not fit operand {}, of shape {}", own,
                               subscripts.operands.size(), operand.shape()));
    }
    broadcast_axes = std::max(broadcast_axes, unnamed);
    all += subscripts.operands.emplace_back(group.expand(unnamed));
  }
  subscripts.result = arrow == std::string_view::npos
                          ? implicit_result(all, broadcast_axes)
                          : explicit_result(text.substr(arrow + 2), all, broadcast_axes);
  return subscripts;
}

}  // namespace weft::detail
