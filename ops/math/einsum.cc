#include "weft/ops/math/einsum.h"

#include <map>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/math/generated/scopes.h"
#include "weft/ops/math/subscripts.h"

namespace weft {

using detail::Dims;
using detail::Labels;
using detail::message;
namespace prim = detail::prim;

namespace {

bool has(const Labels& labels, char label) { return labels.find(label) != Labels::npos; }

Labels common(Labels labels, const Labels& others) {
  std::erase_if(labels, [&](char label) { return !has(others, label); });
  return labels;
}

Labels without(Labels labels, const Labels& others) {
  std::erase_if(labels, [&](char label) { return has(others, label); });
  return labels;
}

Labels either(const Labels& labels, const Labels& others) {
  return labels + without(others, labels);
}

// An array whose axes have labels.
struct Term {
  Dims axes(const Labels& some) const {
    Dims positions;
    for (const char label : some) positions.push_back(static_cast<int64_t>(labels.find(label)));
    return positions;
  }

  // Sums over the labels that are not `wanted`.
  Term keeping(const Labels& wanted) const {
    const Labels summed = without(labels, wanted);
    if (summed.empty()) return *this;
    return {prim::reduce(detail::Reduction::kSum, array, axes(summed)), common(labels, wanted)};
  }

  // The array with an axis for each of `order`, of extent one where this term lacks the label.
  Array arranged(const Labels& order) const {
    Shape shape;
    for (const char label : order) {
      shape.push_back(has(labels, label) ? array.shape(labels.find(label)) : 1);
    }
    return prim::reshape(prim::transpose(array, axes(common(order, labels))), shape);
  }

  Array array;
  Labels labels;
};

// Replaces the axes that share a label by their diagonal.
Term take_diagonals(Term term) {
  for (int axis = 0; axis < term.array.ndim();) {
    const size_t twin = term.labels.find(term.labels[axis], axis + 1);
    if (twin == Labels::npos) {
      ++axis;
      continue;
    }
    if (term.array.shape(axis) != term.array.shape(twin)) {
      throw ShapeError(message("the axes with subscript '{}' differ in extent: {} != {}",
                               term.labels[axis], term.array.shape(axis), term.array.shape(twin)));
    }
    const Array index = prim::iota(term.array.shape(axis), term.array.device());
    const Array indices[] = {index, index};
    const Array adjacent = prim::move_axis(term.array, static_cast<int>(twin), axis + 1);
    term.array = prim::gather(adjacent, indices, axis);
    term.labels.erase(twin, 1);
  }
  return term;
}

// A product of terms, in which a label has one extent throughout.
class Network {
 public:
  Network(std::vector<Term> terms, Labels result)
      : terms_(std::move(terms)), result_(std::move(result)) {
    for (const Term& term : terms_) record_extents(term);
    for (Term& term : terms_) drop_stretched_axes(term);
    for (size_t i = 0; i < terms_.size(); ++i) terms_[i] = terms_[i].keeping(needed_beyond(i, i));
  }

  Array evaluate() && {
    while (terms_.size() > 1) {
      const auto [i, j] = cheapest_pair();
      terms_[i] = contract(terms_[i], terms_[j], needed_beyond(i, j));
      terms_.erase(terms_.begin() + static_cast<ptrdiff_t>(j));
    }
    return terms_[0].arranged(result_);
  }

 private:
  void record_extents(const Term& term) {
    for (int axis = 0; axis < term.array.ndim(); ++axis) {
      const int64_t own = term.array.shape(axis);
      int64_t& extent = extents_.try_emplace(term.labels[axis], own).first->second;
      if (extent == 1) extent = own;
      if (own != extent && own != 1) {
        throw ShapeError(
            message("an operand of shape {} does not broadcast with the others: {} != {}",
                    term.array.shape(), own, extent));
      }
    }
  }

  // A term does not vary along an axis that broadcasts, so it can do without that label.
  void drop_stretched_axes(Term& term) const {
    Labels stretched;
    for (int axis = 0; axis < term.array.ndim(); ++axis) {
      if (term.array.shape(axis) != extents_.at(term.labels[axis])) stretched += term.labels[axis];
    }
    term = {prim::drop_axes(term.array, term.axes(stretched)), without(term.labels, stretched)};
  }

  Shape shape_of(const Labels& labels) const {
    Shape shape;
    for (const char label : labels) shape.push_back(extents_.at(label));
    return shape;
  }

  // A float, because a pair that is never chosen may be too large to count.
  double volume(const Labels& labels) const {
    double product = 1;
    for (const char label : labels) product *= static_cast<double>(extents_.at(label));
    return product;
  }

  // The labels of the result, and of the terms other than `i` and `j`.
  Labels needed_beyond(size_t i, size_t j) const {
    Labels needed = result_;
    for (size_t k = 0; k < terms_.size(); ++k) {
      if (k != i && k != j) needed = either(needed, terms_[k].labels);
    }
    return needed;
  }

  // The pair with the fewest multiplications. Outer products only grow, so they come last.
  std::pair<size_t, size_t> cheapest_pair() const {
    const auto rank = [&](size_t i, size_t j) {
      const Labels& a = terms_[i].labels;
      const Labels& b = terms_[j].labels;
      return std::pair(common(a, b).empty(), volume(either(a, b)));
    };
    std::pair<size_t, size_t> best = {0, 1};
    for (size_t j = 2; j < terms_.size(); ++j) {
      for (size_t i = 0; i < j; ++i) {
        if (rank(i, j) < rank(best.first, best.second)) best = {i, j};
      }
    }
    return best;
  }

  Term contract(const Term& a, const Term& b, const Labels& needed) const {
    const Labels shared = common(a.labels, b.labels);
    const Labels summed = without(shared, needed);
    const Labels batch = common(shared, needed);
    const Labels rows = without(a.labels, shared);
    const Labels columns = without(b.labels, shared);
    if (summed.empty() || (rows.empty() && columns.empty())) {
      // No matrix is involved, and the product fuses into the sum.
      const Labels all = either(common(needed, a.labels + b.labels), a.labels);
      return Term{a.arranged(all) * b.arranged(all), all}.keeping(needed);
    }
    const auto matrices = [&](const Term& term, const Labels& down, const Labels& across) {
      Shape shape = shape_of(batch);
      shape.push_back(detail::element_count(shape_of(down)));
      shape.push_back(detail::element_count(shape_of(across)));
      return prim::reshape(term.arranged(batch + down + across), shape);
    };
    const Array product = prim::matmul(matrices(a, rows, summed), matrices(b, summed, columns));
    const Labels labels = batch + rows + columns;
    return {prim::reshape(product, shape_of(labels)), labels};
  }

  std::vector<Term> terms_;
  Labels result_;
  std::map<char, int64_t> extents_;
};

}  // namespace

Array einsum(std::string_view subscripts, const Arrays& operands) {
  const auto scope = scope_of::einsum(subscripts, operands);
  const prim::CommonType type(operands);
  // With room to spare, so that the order of contraction cannot overflow.
  std::vector<Array> arrays;
  for (const ArrayLike& operand : operands.items()) {
    arrays.push_back(prim::widen_terms(type.operand(operand)));
  }
  const detail::Subscripts labels = detail::parse_subscripts(subscripts, arrays);
  std::vector<Term> terms;
  terms.reserve(arrays.size());
  for (size_t i = 0; i < arrays.size(); ++i) {
    terms.push_back(take_diagonals({arrays[i], labels.operands[i]}));
  }
  return type.round(Network(std::move(terms), labels.result).evaluate());
}

}  // namespace weft
