// The methods of an array, and the context. A name that starts with "js." is for src/ alone.

#include "weft/array/array.h"

#include "weft/array/base/op_scope.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/host.h"

namespace weft::detail::registry {

// A slice is a record, and the ellipsis a string.
template <>
struct Reader<Index> {
  static constexpr Kinds kKinds = kNone | kInteger | kIntegers | kString | kRecord;
  static Index read(const Value& value) {
    if (value.is_none()) return newaxis;
    if (value.if_string() != nullptr && *value.if_string() == "...") return ellipsis;
    if (!value.names().empty()) {
      const auto bound = [&](const char* name) { return Reader<OptionalInt>::read(value[name]); };
      return slice(bound("start"), bound("stop"), bound("step"));
    }
    if (value.if_number() != nullptr && value.if_number()->kind() == Scalar::Kind::kInteger) {
      return Reader<Int>::read(value).value;
    }
    if (value.if_list() != nullptr && value.if_list()->empty()) return std::vector<int64_t>();
    return Reader<ArrayLike>::read(value).array();
  }
};

template <>
struct Fields<Stats> {
  static void each(auto visit) {
    visit(&Stats::kernels, "kernels");
    visit(&Stats::compilations, "compilations");
    visit(&Stats::transfers, "transfers");
    visit(&Stats::live_bytes, "live_bytes");
    visit(&Stats::peak_bytes, "peak_bytes");
    visit(&Stats::pooled_bytes, "pooled_bytes");
    visit(&Stats::allocated_bytes, "allocated_bytes");
    visit(&Stats::plan_bytes, "plan_bytes");
    visit(&Stats::generated_kernels, "generated_kernels");
    visit(&Stats::code_bytes, "code_bytes");
  }
};

namespace {

using Indices = std::vector<Index>;
using Operand = const ArrayLike&;
using OptionalText = std::optional<std::string_view>;

template <class T>
Value item_as(const Array& array, const std::vector<int64_t>& position) {
  if (position.empty()) return array.item<T>();
  if (position.size() == 1) return array.item<T>(position[0]);
  return index(array, Indices(position.begin(), position.end())).item<T>();
}

constexpr auto kItem = [](Operand a, const Ints& indices) -> OneOf<kFloat | kBool> {
  const Array array = a.array();
  const std::vector<int64_t> position(indices.values().begin(), indices.values().end());
  if (array.dtype() == bool_) return {item_as<bool>(array, position)};
  if (is_signed(array.dtype())) return {item_as<int64_t>(array, position)};
  if (is_unsigned(array.dtype())) return {item_as<uint64_t>(array, position)};
  return {item_as<double>(array, position)};
};

constexpr auto kLayout = [](Operand a) -> OneOf<kList> {
  const Array& array = *a.if_array();
  return {Value::list({array.dtype(), Value::list({array.shape().begin(), array.shape().end()}),
                       std::string(array.device().name())})};
};

// Half floats go as float32, which JavaScript has an array for.
constexpr auto kElements = [](Operand a, std::string_view function) {
  const OpScope scope(lasting(function));
  const Array array = a.array();
  if (is_opaque(array.dtype())) refuse_opaque(array.dtype());
  const Array stored = on_host(is_half(array.dtype()) ? array.astype(float32) : array);
  host::deliver(bytes_of(stored).data(), bytes_of(stored).size());
  return stored.dtype();
};

constexpr auto kToStrings = [](Operand a) -> OneOf<kList> {
  const std::vector<std::string> strings = to_strings(a);
  return {Value::list({strings.begin(), strings.end()})};
};

constexpr auto kSetContext = [](OptionalText device, OptionalText precision) {
  if (precision && precision != "single" && precision != "numpy") {
    throw ValueError("set_context: precision must be \"single\" or \"numpy\"");
  }
  ContextOptions options;
  if (device) options.device = Device::named(*device);
  if (precision) options.precision = precision == "numpy" ? Precision::numpy : Precision::single;
  set_context(options);
};

constexpr auto kGetContext = []() -> OneOf<kList> {
  const Context context = get_context();
  const char* precision = context.precision == Precision::numpy ? "numpy" : "single";
  return {Value::list({std::string(context.device.name()), std::string(precision)},
                      {"device", "precision"})};
};

// By its handle; since a second reference would make the write copy the array.
template <void (Writer::*kWrite)(const ArrayLike&) &&>
void write_at(Handle<Array> a, const Indices& indices, Operand value) {
  (at(a->value, indices).*kWrite)(value);
}

const Rows kRows([] {
  add_row("real", real, {"val"});
  add_row("imag", imag, {"val"});
  add_row("js.to_strings", kToStrings, {"a"});
  add_row("js.layout", kLayout, {"a"});
  add_row("js.item", kItem, {"a", "indices"});
  add_row("js.elements", kElements, {"a", "function"});
  add_row("js.astype", [](Operand a, DType dtype) { return a.array().astype(dtype); },
          {"a", "dtype"});
  add_row("js.view", [](Operand a, DType dtype) { return a.array().view(dtype); }, {"a", "dtype"});
  add_row("js.field", [](Operand a, std::string_view name) { return a.array().field(name); },
          {"a", "name"});
  add_row("js.to",
          [](Operand a, std::string_view name) { return a.array().to(Device::named(name)); },
          {"a", "device"});
  add_row("js.get", [](Operand a, const Indices& indices) { return index(a.array(), indices); },
          {"a", "indices"});
  add_row("js.dtype_at", [](Handle<Array> a) { return a->value.dtype(); }, {"a"});
  add_row("js.set", write_at<(&Writer::operator=)>, {"a", "indices", "value"});
  add_row("js.add_at", write_at<&Writer::add>, {"a", "indices", "values"});
  add_row("js.min_at", write_at<&Writer::min>, {"a", "indices", "values"});
  add_row("js.max_at", write_at<&Writer::max>, {"a", "indices", "values"});
  add_row("js.eval", [](const Arrays& arrays) { eval(arrays.arrays()); }, {"arrays"});
  add_row("js.set_context", kSetContext, {{"device", none}, {"precision", none}});
  add_row("js.get_context", kGetContext);
  add_row("js.stats", [] { return stats(); });
  add_row("reset_stats", [] { reset_stats(); });
});

}  // namespace
}  // namespace weft::detail::registry
