#include "diagnose/terms.h"

#include <algorithm>
#include <array>

namespace farstep::internal {
namespace {

// Span k holds the rows from kSpanEnds[k] + 1 to kSpanEnds[k + 1] back.
constexpr std::array<std::size_t, 7> kSpanEnds = {0, 1, 2, 4, 7, 12, 20};

using Family = std::vector<std::vector<std::size_t>>;

Family Powers(std::size_t inputs, std::size_t degree) {
  Family family;
  for (std::size_t i = 0; i < inputs; ++i) family.emplace_back(degree, i);
  return family;
}

// The products of two or three inputs that are no plain powers. Stops once it has over `most`.
Family Mixtures(std::size_t inputs, std::size_t degree, std::size_t most) {
  Family family;
  for (std::size_t i = 0; i < inputs; ++i) {
    for (std::size_t j = i; j < inputs && family.size() <= most; ++j) {
      if (degree == 2 && j > i) family.push_back({i, j});
      for (std::size_t k = std::max(j, i + 1); degree == 3 && k < inputs; ++k)
        family.push_back({i, j, k});
    }
  }
  return family;
}

}  // namespace

Terms::Terms(std::size_t inputs, std::size_t past, std::size_t most_past_terms) : inputs_(inputs) {
  while (spans_ + 1 < kSpanEnds.size() && kSpanEnds[spans_ + 1] <= past &&
         (spans_ + 1) * inputs <= most_past_terms)
    ++spans_;
}

Terms Terms::WithProducts(std::size_t most) const {
  Terms terms = *this;
  for (const Family& family :
       {Powers(inputs_, 2), Powers(inputs_, 3), Mixtures(inputs_, 2, most),
        Mixtures(inputs_, 3, most), Powers(inputs_, 4), Powers(inputs_, 5)}) {
    if (terms.products_.size() + family.size() > most) continue;
    terms.products_.insert(terms.products_.end(), family.begin(), family.end());
  }
  return terms;
}

std::size_t Terms::past() const { return kSpanEnds[spans_]; }

Dense Terms::Evaluate(const Dense& inputs, std::span<const Dense> earlier) const {
  const std::size_t rows = inputs.rows();
  Dense terms = Ones(rows);
  terms.Reserve(size());
  terms.Append(inputs);
  for (std::size_t k = 0; k < spans_; ++k) {
    Dense mean(rows, inputs_);
    const double share = 1 / static_cast<double>(kSpanEnds[k + 1] - kSpanEnds[k]);
    for (std::size_t back = kSpanEnds[k] + 1; back <= kSpanEnds[k + 1]; ++back)
      mean.Add(earlier[earlier.size() - back], share);
    terms.Append(mean);
  }
  for (const std::vector<std::size_t>& factors : products_) {
    terms.Append(inputs.Column(factors.front()));
    const std::span<double> product = terms.Column(terms.columns() - 1);
    for (const std::size_t i : std::span(factors).subspan(1)) {
      const std::span<const double> factor = inputs.Column(i);
      for (std::size_t r = 0; r < rows; ++r) product[r] *= factor[r];
    }
  }
  return terms;
}

}  // namespace farstep::internal
