#include "weft/wasm/bridge/exchange.h"

#include <cmath>
#include <set>
#include <string>

#include "weft/array/prim.h"
#include "weft/array/types/message.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/host.h"

namespace weft::detail::registry {
namespace {

// Each value starts with one of these. src/message.ts has the same list.
enum class Tag : uint8_t {
  kNone,
  kBool,      // 0 or 1.
  kInteger,   // Its value.
  kBigInt,    // Its upper 32 bits with the sign, and its lower 32.
  kFloat,     // Its value.
  kString,    // Its size in bytes, and its attachment.
  kArray,     // Its handle.
  kElements,  // A typed array: its dtype as a string, its length, and its attachment.
  kBytes,     // Their count and their attachment. They stay on the CPU.
  kList,      // A count, and the items.
  kRecord,    // A count, and a name and an item that often.
};

template <class T>
T next() {
  return static_cast<T>(host::next());
}

Value receive_big_integer() {
  const auto upper = next<int64_t>();
  const uint64_t bits = static_cast<uint64_t>(upper) << 32 | next<uint32_t>();
  return upper < 0 ? Value(static_cast<int64_t>(bits)) : Value(bits);
}

Value receive_string() {
  std::string text(next<size_t>(), '\0');
  host::fill(next<int>(), text.data());
  return text;
}

Array receive_elements(DType dtype) {
  const auto [array, bytes] = allocate_host({next<int64_t>()}, dtype);
  host::fill(next<int>(), bytes.data());
  return array;
}

Value receive_items(bool named) {
  const auto count = next<size_t>();
  std::vector<Value> items;
  std::vector<std::string> names;
  items.reserve(count);
  while (items.size() < count) {
    if (named) names.push_back(read<std::string>(receive()));
    items.push_back(receive());
  }
  return Value::list(std::move(items), std::move(names));
}

void send_text(std::string_view text) { host::push_text(text.data(), text.size()); }

void send_number(const Scalar& number) {
  if (number.kind() == Scalar::Kind::kBool) return host::push_bool(number.as<bool>());
  if (number.kind() == Scalar::Kind::kInteger && std::abs(number.as<double>()) >= 0x1p53) {
    throw ValueError("an integer past 2^53 is not a JavaScript number; data() gives BigInts");
  }
  host::push_number(number.as<double>());
}

void send_items(const std::vector<Value>& items, const std::vector<std::string>& names) {
  for (const Value& item : items) send(item);
  host::push_list(items.size());
  if (names.empty()) return;
  for (const std::string& name : names) send_text(name);
  host::push_list(names.size());
  host::push_record();
}

}  // namespace

Value receive() {
  switch (static_cast<Tag>(next<int>())) {
    case Tag::kNone:
      return none;
    case Tag::kBool:
      return next<bool>();
    case Tag::kInteger:
      return next<int64_t>();
    case Tag::kBigInt:
      return receive_big_integer();
    case Tag::kFloat:
      return next<double>();
    case Tag::kString:
      return receive_string();
    case Tag::kArray:
      return owned_at<Array>(next<uintptr_t>());
    case Tag::kElements:
      return on_current_device(receive_elements(read<DType>(receive())));
    case Tag::kBytes:
      return receive_elements(uint8);
    case Tag::kList:
      return receive_items(false);
    case Tag::kRecord:
      return receive_items(true);
  }
  __builtin_unreachable();
}

void send(const Value& value) {
  if (const Array* array = value.if_array()) return host::push_array(new OwnedValue<Array>(*array));
  if (const Scalar* number = value.if_number()) return send_number(*number);
  if (const std::string* text = value.if_string()) return send_text(*text);
  if (const DType* dtype = value.if_dtype()) return send_text(dtype->name());
  if (const std::vector<Value>* items = value.if_list()) return send_items(*items, value.names());
  host::push_none();
}

struct Callback::Kept {
  explicit Kept(int attachment) : id(host::keep(attachment)) {}
  ~Kept() { host::forget(id); }

  int id;
};

Callback::Callback(int attachment) : kept_(std::make_shared<const Kept>(attachment)) {}

Value Callback::operator()(std::vector<Value> arguments) const {
  send(Value::list(std::move(arguments)));
  if (!host::call_back(kept_->id)) throw Failure();
  return receive();
}

Value Callback::scoped(std::vector<Value> arguments) const {
  struct Scope {
    Scope() { host::enter_scope(); }
    ~Scope() { host::leave_scope(); }
  };
  const Scope scope;
  return (*this)(std::move(arguments));
}

std::vector<Array> Callback::on_arrays(std::span<const Array> arrays) const {
  return read<Arrays>((*this)({list_of(arrays)})).arrays();
}

Callback Reader<Callback>::read(const Value& value) {
  if (value["callback"].is_none()) throw Mismatch("a function", value);
  return Callback(static_cast<int>(Reader<Int>::read(value["callback"]).value));
}

Value list_of(std::span<const Array> arrays) { return Value::list({arrays.begin(), arrays.end()}); }

std::vector<Array> placed(const char* function, const Arrays& given, const Arrays& beside) {
  const CallScope scope(function, given, beside);
  std::vector<Array> arrays;
  for (const ArrayLike& item : given.items()) {
    arrays.push_back(prim::is_number(item) ? item.array().to(current_device()) : item.array());
  }
  return arrays;
}

const char* lasting(std::string_view name) {
  static auto& names = *new std::set<std::string, std::less<>>;
  const auto found = names.find(name);
  return (found != names.end() ? found : names.emplace(name).first)->c_str();
}

}  // namespace weft::detail::registry
