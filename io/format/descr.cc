#include "weft/io/format/descr.h"

#include <algorithm>
#include <bit>

#include "weft/array/types/type_table.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

static_assert(std::endian::native == std::endian::little);

using Kind = Literal::Kind;

// In all of a type's records together. It keeps a hostile header's description under 50 MB.
constexpr int64_t kMaxFields = 1 << 18;

int64_t count_items(const Literal& literal) {
  int64_t count = 0;
  for (auto item = literal.begin(); item != literal.end(); ++item) ++count;
  return count;
}

[[noreturn]] void refuse_type(const Literal& type) {
  fail("the type {} is not supported", escape(type.source()));
}

// The size of the numbers that a type is made of, which its byte order applies to.
int64_t number_width(const Description& type) {
  if (type.kind == 'S' || type.kind == 'V') return 1;
  if (type.kind == 'U') return sizeof(char32_t);
  return type.kind == 'c' ? type.itemsize / 2 : type.itemsize;
}

Descr parse_plain(const Literal& literal) {
  const std::string text = literal.string();
  const std::string_view code = std::string_view(text).substr(text.find_first_of("<>=|") == 0);
  if (code.starts_with('O')) fail("an object array holds a Python pickle, which is never loaded");
  const std::optional<Description> type = parse_code(code);
  if (!type) refuse_type(literal);
  const int64_t width = number_width(*type);
  if (type->kind != 'b' && (text[0] != '>' || width == 1)) return {*type, std::nullopt};
  return {*type, Mending{0, type->itemsize, width, {}}};
}

std::string parse_name(const Literal& literal) {
  if (literal.kind() != Kind::kString || !is_utf8(literal.string())) {
    fail("the field name {} is not text", escape(literal.source()));
  }
  return literal.string();
}

// The third item of a field, in which a number stands for one axis.
Shape parse_field_shape(const Literal& literal, int64_t itemsize) {
  if (literal.kind() != Kind::kInteger) return parse_shape(literal, itemsize);
  const std::string tuple = message("({},)", literal.source());
  return parse_shape(LiteralTree(tuple).root(), itemsize);
}

void check_names(const std::vector<Field>& fields) {
  std::vector<std::string_view> names;
  for (const Field& field : fields) {
    names.push_back(field.name);
    if (field.title) names.push_back(*field.title);
  }
  std::ranges::sort(names);
  const auto repeated = std::ranges::adjacent_find(names);
  if (repeated != names.end()) fail("the field {} is a duplicate", quote(*repeated));
}

// Recurses as deep as the literal, which is limited.
class TypeParser {
 public:
  Descr parse(const Literal& literal) {
    if (literal.kind() == Kind::kString) return parse_plain(literal);
    if (literal.kind() != Kind::kList) refuse_type(literal);
    const int64_t count = count_items(literal);
    fields_ += count;
    if (fields_ > kMaxFields) fail("found {} fields, and the limit is {}", fields_, kMaxFields);

    Description record('V', 0);
    record.is_record = true;
    record.fields.reserve(count);
    std::vector<Mending> parts;
    for (const Literal& entry : literal) add_field(entry, record, parts);
    check_names(record.fields);
    const int64_t size = record.itemsize;
    if (parts.empty()) return {std::move(record), std::nullopt};
    return {std::move(record), Mending{0, size, size, std::move(parts)}};
  }

 private:
  // `entry` is (name, type) or (name, type, shape), and a name may be (title, name).
  void add_field(const Literal& entry, Description& record, std::vector<Mending>& parts) {
    const int64_t items = entry.kind() == Kind::kTuple ? count_items(entry) : 0;
    if (items != 2 && items != 3) fail("the field {} is malformed", escape(entry.source()));
    auto item = entry.begin();
    const Literal& label = *item;
    const bool has_title = label.kind() == Kind::kTuple && count_items(label) == 2;
    auto [type, mending] = parse(*++item);
    const Shape shape = items == 3 ? parse_field_shape(*++item, type.itemsize) : Shape();
    Field field = {parse_name(has_title ? *++label.begin() : label),
                   has_title ? std::optional(parse_name(*label.begin())) : std::nullopt,
                   std::move(type), shape, record.itemsize};

    if (field.type.itemsize == 0 && !shape.empty()) {
      fail("the field {} is an array of items that have no bytes", quote(field.name));
    }
    if (field.bytes() > kMaxItemsize - field.offset) {
      fail("a record is too big: the field {} has {} bytes at offset {}, and the limit is {}",
           quote(field.name), field.bytes(), field.offset, kMaxItemsize);
    }
    record.itemsize += field.bytes();
    const bool is_raw = !shape.empty() || (field.type.kind == 'V' && !field.type.is_record);
    if (is_raw && field.name.empty() && !has_title) return;  // Padding.
    if (mending && field.bytes() > 0) {
      parts.push_back({field.offset, field.bytes(), mending->width, std::move(mending->parts)});
    }
    record.fields.push_back(std::move(field));
  }

  int64_t fields_ = 0;
};

template <int kWidth>
void reverse_each(MutableBytes bytes) {
  for (size_t i = 0; i < bytes.size(); i += kWidth) std::ranges::reverse(bytes.subspan(i, kWidth));
}

void normalize_bools(MutableBytes bytes) {
  std::byte all_bits{0};
  for (const std::byte byte : bytes) all_bits |= byte;
  if (all_bits <= std::byte{1}) return;
  for (std::byte& byte : bytes) byte = std::min(byte, std::byte{1});
}

void mend(const Mending& mending, MutableBytes run) {
  if (!mending.parts.empty()) {
    for (size_t start = 0; start < run.size(); start += mending.width) {
      for (const Mending& part : mending.parts) {
        mend(part, run.subspan(start + part.offset, part.bytes));
      }
    }
    return;
  }
  if (mending.width == 1) normalize_bools(run);
  if (mending.width == 2) reverse_each<2>(run);
  if (mending.width == 4) reverse_each<4>(run);
  if (mending.width == 8) reverse_each<8>(run);
}

}  // namespace

const Description& saved_type(DType dtype, std::string_view subject) {
  if (dtype == bfloat16) {
    throw DTypeError(
        message("{} is {}, which NumPy's format lacks; convert it with astype(float32), or keep "
                "its bits with view(uint16)",
                subject, dtype));
  }
  return describe(dtype);
}

Shape parse_shape(const Literal& tuple, int64_t itemsize) {
  const auto refuse = [&](std::string_view reason) {
    fail("the shape {} {}", escape(tuple.source()), reason);
  };
  if (tuple.kind() != Kind::kTuple) refuse("is not a tuple");
  const int64_t rank = count_items(tuple);
  if (rank > kMaxRank) fail("the shape has {} axes, and the limit is {}", rank, kMaxRank);

  Shape shape;
  int64_t bytes = std::max<int64_t>(itemsize, 1);
  for (const Literal& item : tuple) {
    if (item.kind() != Kind::kInteger) refuse("has an extent that is not an integer");
    const std::optional<int64_t> extent = item.integer();
    if (extent && *extent < 0) refuse("has a negative extent");
    if (!extent || __builtin_mul_overflow(bytes, std::max<int64_t>(*extent, 1), &bytes)) {
      refuse("is too big: its bytes do not fit 63 bits");
    }
    shape.push_back(*extent);
  }
  return shape;
}

Descr Descr::parse(const Literal& literal) { return TypeParser().parse(literal); }

void Descr::decode(MutableBytes elements) const {
  if (mending) mend(*mending, elements);
}

}  // namespace weft::detail::io
