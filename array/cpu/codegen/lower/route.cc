#include "weft/array/cpu/codegen/lower/route.h"

#include <algorithm>
#include <utility>

namespace weft::detail::cpu::codegen {
namespace {

// The first lanes of a vector that is to be made.
using Wanted = SmallVector<Element, 16>;

// The distinct vectors that the elements lie in, in the order of their first use.
SmallVector<int, 16> sources_of(const Wanted& wanted) {
  SmallVector<int, 16> sources;
  for (const Element& element : wanted) {
    if (!sources.contains(element.vector.id)) sources.push_back(element.vector.id);
  }
  return sources;
}

// From at most two vectors.
Value shuffle(const Wanted& wanted, Type type) {
  const Value a = wanted[0].vector;
  Value b = a;
  bool moves = false;
  for (int lane = 0; lane < wanted.size(); ++lane) {
    if (wanted[lane].vector.id != a.id) b = wanted[lane].vector;
    moves |= wanted[lane].lane != lane;
  }
  if (!moves && b.id == a.id) return a.as(type);
  Builder& builder = *a.builder;
  const int pieces = is_wide(type) ? 2 : 1;
  const Value indices = builder.constant(Type::kInt32, [&](int piece) {
    if (piece / pieces >= wanted.size()) return piece;
    const auto [vector, lane] = wanted[piece / pieces];
    return (vector.id == a.id ? 0 : builder.lanes(Type::kInt32)) + lane * pieces + piece % pieces;
  });
  return builder.compute(Op::kShuffle, Type::kInt32, {a, b, indices}).as(type);
}

SmallVector<Value, 4> make(std::vector<Wanted> all, Type type);

// What one wanted vector takes from one half of the sources.
using Part = SmallVector<Element*, 16>;

// Moves each part into a single vector. Small parts share one, which is what saves shuffles.
void collect(const std::vector<Part>& parts, Type type) {
  std::vector<Wanted> collections;
  std::vector<std::pair<Element*, int>> moved;
  for (const Part& part : parts) {
    const auto is_apart = [&](const Element* e) { return e->vector.id != part[0]->vector.id; };
    if (std::ranges::none_of(part, is_apart)) continue;
    const int lanes = part[0]->vector.builder->lanes(type);
    if (collections.empty() || collections.back().size() + part.size() > lanes) {
      collections.emplace_back();
    }
    for (Element* element : part) {
      moved.emplace_back(element, collections.size() - 1);
      collections.back().push_back(*element);
      element->lane = collections.back().size() - 1;
    }
  }
  const SmallVector<Value, 4> made = make(std::move(collections), type);
  for (const auto& [element, number] : moved) element->vector = made[number];
}

// Recurses once for each halving of the sources.
SmallVector<Value, 4> make(std::vector<Wanted> all, Type type) {
  std::vector<Wanted*> crowded;
  std::vector<int> sources;
  for (Wanted& wanted : all) {
    const SmallVector<int, 16> own = sources_of(wanted);
    if (own.size() <= 2) continue;
    crowded.push_back(&wanted);
    sources.insert(sources.end(), own.begin(), own.end());
  }
  if (!crowded.empty()) {
    std::ranges::sort(sources);
    const auto distinct = std::ranges::unique(sources).begin() - sources.begin();
    const int middle = sources[(distinct + 1) / 2];
    std::vector<Part> halves[2];
    for (Wanted* wanted : crowded) {
      for (std::vector<Part>& half : halves) half.emplace_back();
      for (Element& each : *wanted) halves[each.vector.id >= middle].back().push_back(&each);
    }
    for (const std::vector<Part>& half : halves) collect(half, type);
  }
  SmallVector<Value, 4> made;
  for (const Wanted& wanted : all) made.push_back(shuffle(wanted, type));
  return made;
}

}  // namespace

SmallVector<Value, 4> route(std::span<const Element> elements, Type type) {
  const int lanes = elements[0].vector.builder->lanes(type);
  std::vector<Wanted> all((elements.size() - 1) / lanes + 1);
  for (size_t i = 0; i < elements.size(); ++i) all[i / lanes].push_back(elements[i]);
  return make(std::move(all), type);
}

void append_lanes(Elements& elements, std::span<const Value> vectors, int count) {
  const int lanes = vectors[0].builder->lanes(vectors[0].type);
  for (int i = 0; i < count; ++i) elements.push_back({vectors[i / lanes], i % lanes});
}

}  // namespace weft::detail::cpu::codegen
