#include "weft/tests/conformance/runner/wire.h"

#include <istream>
#include <ostream>
#include <stdexcept>

#include "weft/array/array.h"
#include "weft/array/prim.h"

namespace weft::detail::conformance {
namespace {

using registry::Value;

template <class T>
T get(std::istream& stream) {
  T value;
  stream.read(reinterpret_cast<char*>(&value), sizeof(value));
  return value;
}

template <class Sequence>
Sequence get_sequence(std::istream& stream) {
  Sequence items(get<int64_t>(stream), 0);
  stream.read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(items[0]));
  return items;
}

std::string get_string(std::istream& stream) { return get_sequence<std::string>(stream); }
Shape get_integers(std::istream& stream) { return get_sequence<std::vector<int64_t>>(stream); }

Array get_array(std::istream& stream) {
  const DType dtype = get_string(stream);
  const auto [stored, bytes] = allocate_host(get_integers(stream), dtype);
  stream.read(reinterpret_cast<char*>(bytes.data()), bytes.size());

  std::vector<Index> slices;
  for (const int64_t step : get_integers(stream)) slices.emplace_back(slice(none, none, step));
  const Array stepped = index(stored.to(current_device()), slices);
  const Array transposed = prim::transpose(stepped, get_integers(stream));
  return prim::broadcast(transposed, get_integers(stream));
}

Value get_list(std::istream& stream) {
  std::vector<Value> items(get<int64_t>(stream));
  for (Value& item : items) item = receive(stream);
  std::vector<std::string> names(get<int64_t>(stream));
  for (std::string& name : names) name = get_string(stream);
  return Value::list(std::move(items), std::move(names));
}

template <class... T>
void put(std::ostream& stream, T... values) {
  (stream.write(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

void put_string(std::ostream& stream, std::string_view text) {
  put(stream, text.size());
  stream << text;
}

void put_number(std::ostream& stream, const Scalar& number) {
  if (number.kind() == Scalar::Kind::kBool) return put(stream, '?', number.as<bool>());
  if (number.kind() == Scalar::Kind::kFloat) return put(stream, 'd', number.as<double>());
  put(stream, number.fits(int64) ? 'q' : 'Q', number.as<uint64_t>());
}

void put_array(std::ostream& stream, const Array& array) {
  const Array stored = contiguous(array.to(Device::cpu()));
  put_string(stream, stored.dtype().name());
  put<int64_t>(stream, stored.ndim());
  for (const int64_t extent : stored.shape()) put(stream, extent);
  const std::span<const std::byte> bytes = bytes_of(stored);
  stream.write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

}  // namespace

Value receive(std::istream& stream) {
  switch (get<char>(stream)) {
    case 'N':
      return none;
    case '?':
      return get<bool>(stream);
    case 'q':
      return get<int64_t>(stream);
    case 'Q':
      return get<uint64_t>(stream);
    case 'd':
      return get<double>(stream);
    case 'S':
      return get_string(stream);
    case 'T':
      return DType(get_string(stream));
    case 'A':
      return get_array(stream);
    case 'L':
      return get_list(stream);
    default:
      throw std::runtime_error("the request has an unknown tag");
  }
}

void send(const Value& value, std::ostream& stream) {
  if (const Scalar* number = value.if_number()) {
    put_number(stream, *number);
  } else if (const std::string* text = value.if_string()) {
    put_string(stream << 'S', *text);
  } else if (const DType* dtype = value.if_dtype()) {
    put_string(stream << 'T', dtype->name());
  } else if (const Array* array = value.if_array()) {
    put_array(stream << 'A', *array);
  } else if (const std::vector<Value>* items = value.if_list()) {
    put(stream, 'L', items->size());
    for (const Value& item : *items) send(item, stream);
    put(stream, value.names().size());
    for (const std::string& name : value.names()) put_string(stream, name);
  } else {
    stream << 'N';
  }
}

}  // namespace weft::detail::conformance
