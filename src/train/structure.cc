#include "train/structure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>

#include "data/checks.h"
#include "train/pruner.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kMostWindows = 2'000;
// The share of a channel's change that one other channel's sum must explain.
constexpr double kLeastExplained = 0.9;
// Over fewer separate stretches of the logs, any two slow signals may agree by chance.
constexpr std::size_t kLeastStretches = 30;

// Regressions of each channel's change over some steps on each channel's sum over them. Over
// several steps, sensor noise hides less of the change.
class SumRegression {
 public:
  SumRegression(const Corpus& corpus, std::size_t steps)
      : size_(corpus.space.tangent_size()),
        changes_(size_),
        sums_(size_),
        products_(size_ * size_) {
    const StateSpace& space = corpus.space;
    std::vector<double> step(size_);
    for (const Window& window : WindowIndex(corpus.segments, 1, steps).Spread(kMostWindows)) {
      std::vector<double> change(size_);
      std::vector<double> sum(size_);
      for (const double* s = window.states; s != window.states + steps * space.size();
           s += space.size()) {
        space.Minus(s + space.size(), s, step.data(), 1);
        for (std::size_t c = 0; c < size_; ++c) change[c] += step[c];
        for (const StateSpace::Block& block : space.blocks()) {
          if (!block.real()) continue;
          const std::size_t c = block.columns[0];
          sum[block.channel] += s[c] + step[block.channel] / 2 - corpus.statistics.mean_state[c];
        }
      }
      ++count_;
      for (std::size_t c = 0; c < size_; ++c) {
        changes_[c].Add(change[c]);
        sums_[c].Add(sum[c]);
        for (std::size_t k = 0; k < size_; ++k) products_[c * size_ + k] += change[c] * sum[k];
      }
    }
  }

  [[nodiscard]] double Gain(std::size_t channel, std::size_t source) const {
    if (sums_[source].deviation() == 0) return 0;
    return (products_[channel * size_ + source] / count_ -
            changes_[channel].mean() * sums_[source].mean()) /
           sums_[source].variance();
  }
  [[nodiscard]] double Explained(std::size_t channel, std::size_t source) const {
    return std::pow(
        Gain(channel, source) * sums_[source].deviation() * Inverse(changes_[channel].deviation()),
        2);
  }

 private:
  std::size_t size_;
  double count_ = 0;
  std::vector<Moments> changes_;
  std::vector<Moments> sums_;
  std::vector<double> products_;
};

std::vector<Integral> GivenPairs(const Corpus& corpus,
                                 const std::map<std::string, std::string>& given) {
  std::vector<Integral> pairs;
  for (const auto& [name, rates] : given) {
    const StateSpace::Block& block = corpus.space.blocks()[FindBlock(corpus, name, "derivative")];
    std::istringstream list(rates);
    std::size_t count = 0;
    bool sound = true;
    for (std::string rate; std::getline(list, rate, block.channels() > 1 ? ',' : '\0'); ++count) {
      const StateSpace::Block& source =
          corpus.space.blocks()[FindBlock(corpus, rate, "derivative")];
      sound = sound && source.real() && &source != &block;
      pairs.push_back({block.channel + count, source.channel, 0});
    }
    if (sound && count == block.channels()) continue;
    throw std::invalid_argument(
        fmt::format("derivative gives \"{}\" as the rate of \"{}\". Name {} other state column(s), "
                    "not an angle "
                    "or part of a quaternion.",
                    rates, name, block.channels()));
  }
  return pairs;
}

std::vector<Integral> FindIntegrals(const Corpus& corpus,
                                    const std::map<std::string, std::string>& given,
                                    bool discover) {
  const std::vector<Integral> pairs = GivenPairs(corpus, given);
  if (pairs.empty() && !discover) return {};
  std::vector<SumRegression> regressions;
  for (const std::size_t steps : {1, 4, 16, 48}) {
    if (steps == 1 || WindowIndex(corpus.segments, 1, steps).size() >= kLeastStretches * steps)
      regressions.emplace_back(corpus, steps);
  }
  std::vector<Integral> integrals;
  const std::size_t size = corpus.space.tangent_size();
  for (std::size_t channel = 0; channel < size; ++channel) {
    const auto pair = std::ranges::find(pairs, channel, &Integral::channel);
    const bool known = pair != pairs.end();
    Integral best{};
    double explained = known ? -1 : kLeastExplained;
    for (std::size_t source = 0; source < size; ++source) {
      if (known ? source != pair->source : !discover || source == channel) continue;
      for (const SumRegression& regression : regressions) {
        if (regression.Explained(channel, source) <= explained) continue;
        explained = regression.Explained(channel, source);
        best = {channel, source, regression.Gain(channel, source)};
      }
    }
    if (best.gain != 0) integrals.push_back(best);
  }
  // A spring makes a velocity look like the integral of its position too, with the opposite sign.
  const std::vector<Integral> all = integrals;
  std::erase_if(integrals, [&](const Integral& a) {
    return a.gain < 0 && std::ranges::find(pairs, a.channel, &Integral::channel) == pairs.end() &&
           std::ranges::any_of(
               all,
               [&](const Integral& b) { return b.channel == a.source && b.source == a.channel; });
  });
  return integrals;
}

}  // namespace

std::size_t FindBlock(const Corpus& corpus, const std::string& name, const char* option) {
  const std::vector<StateSpace::Block>& blocks = corpus.space.blocks();
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    for (std::size_t i = 0; i < blocks[k].size(); ++i) {
      if (name == blocks[k].name || name == corpus.schema.state[blocks[k].columns[i]]) return k;
    }
  }
  throw std::invalid_argument(fmt::format("{} names \"{}\", which is not a state. Choose from {}.",
                                          option, name, ListNames(corpus.schema.state)));
}

Recipe FindStructure(const Corpus& corpus, const FitOptions& options, bool discover) {
  // Not in one initialiser: GCC 12 frees a nested aggregate's members twice if it throws.
  Recipe recipe;
  recipe.form.integrals = FindIntegrals(corpus, options.derivative, discover);
  std::set<std::size_t> blocks;
  for (const std::string& name : options.invariant)
    blocks.insert(FindBlock(corpus, name, "invariant"));
  recipe.invariant.assign(blocks.begin(), blocks.end());
  return recipe;
}

std::vector<std::string> DescribeStructure(const Dynamics& member, const Corpus& corpus) {
  const StateSpace& space = member.space;
  std::vector<std::string> sentences;
  for (const auto [channel, source, gain] : member.form.integrals) {
    const StateSpace::Block& block = space.BlockOfChannel(channel);
    const std::string axis = block.channels() > 1 ? fmt::format("The turn about the {} axis of ",
                                                                "xyz"[channel - block.channel])
                                                  : "";
    sentences.push_back(fmt::format("{}\"{}\" is the integral of \"{}\", times {:.4g} a step.",
                                    axis, block.name, space.BlockOfChannel(source).name, gain));
  }
  std::vector<std::string> invariant;
  for (const StateSpace::Block& block : space.blocks()) {
    if (member.scaling.feature_gain[block.feature] == 0 && corpus.spreads[block.channel] > 0) {
      invariant.push_back(block.name);
    }
  }
  if (!invariant.empty() && std::ranges::max(member.scaling.target_scale) > 0) {
    sentences.push_back(
        fmt::format("The motion does not depend on the value of {}.", ListNames(invariant)));
  }
  if (IsAffine(member))
    sentences.emplace_back(
        "The actions have the same effect in every state, in proportion to their size.");
  return sentences;
}

}  // namespace farstep::internal
