#include "train/variants.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "train/defaults.h"
#include "train/structure.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kFirstHistory = 24;
constexpr double kRobust = 0.4;
constexpr int kWidest = 256;
constexpr int kNarrowest = 16;

// A state is tried as invariant if hiding it from a trained model costs less than this factor.
constexpr double kHarmlessMultiple = 1.05;
constexpr std::size_t kMostStatesProbed = 24;

// Hidden state can learn to estimate the true state from a controller's actions.
std::size_t LimitHiddenState(const Task& task, std::size_t wanted) {
  return std::min<std::size_t>(wanted, task.causal ? 0 : 32);
}

int FirstWidth(const Corpus& corpus) {
  const std::size_t inputs = corpus.space.feature_size() + corpus.schema.action.size();
  if (inputs <= 4) return 32;
  return inputs <= 32 ? 64 : 128;
}

void ScaleWidths(Recipe& recipe, double factor) {
  for (int& width : recipe.form.hidden) {
    width = std::clamp(static_cast<int>(Padded(std::lround(width * factor))), kNarrowest, kWidest);
  }
}

// Integrals of other states, which a world position is. With none, the state that changes slowest.
std::set<std::size_t> Drifting(const Corpus& corpus, const Recipe& recipe) {
  const std::vector<StateSpace::Block>& blocks = corpus.space.blocks();
  const std::vector<double> paces = Paces(corpus);
  constexpr double kSlow = 0.05;
  std::set<std::size_t> integrals;
  std::set<std::size_t> slow;
  double slowest = kSlow;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    const std::size_t c = blocks[k].channel;
    if (!blocks[k].real() || corpus.spreads[c] == 0) continue;
    if (std::ranges::count(recipe.form.integrals, c, &Integral::channel) > 0) integrals.insert(k);
    if (paces[c] < slowest) {
      slowest = paces[c];
      slow = {k};
    }
  }
  return integrals.empty() ? slow : integrals;
}

}  // namespace

void Widen(Recipe& recipe) { ScaleWidths(recipe, 2); }

Ladder MakeLadder(const Task& task, const FitOptions& options) {
  const int width = FirstWidth(task.corpus);
  const Recipe structure = FindStructure(task.corpus, options, /*discover=*/true);
  Ladder ladder;
  ladder.multi_step = {.form = {.hidden = {width, width},
                                .activation = Activation::kSilu,
                                .linear_path = true,
                                .integrals = structure.form.integrals},
                       .invariant = structure.invariant,
                       .training = DefaultTraining(task, options.precision)};
  ladder.one_step = ladder.with_history = ladder.multi_step;
  ladder.one_step.training.loss.horizon = 1;
  ladder.one_step.training.batch_size = 256;
  ladder.with_history.form.history = std::min(task.history, kFirstHistory);
  ladder.with_history.form.hidden_state = LimitHiddenState(task, 8);

  Recipe short_loss = ladder.multi_step;
  short_loss.training.loss.horizon = std::min<std::size_t>(6, short_loss.training.loss.horizon);
  short_loss.training.loss.weights = Weights::kDecay;
  short_loss.training.loss.beta = 0.75;
  short_loss.training.batch_size = 64;
  Recipe linear = ladder.with_history;
  linear.form.hidden.clear();
  // A polynomial keeps its shape beyond the data, where a network levels off.
  Recipe polynomial = ladder.with_history;
  polynomial.form.hidden = {width / 2};
  polynomial.form.activation = Activation::kCubic;
  polynomial.training.sparsity = 0.003;
  polynomial.training.weight_decay = 0.02;
  polynomial.training.learning_rate *= 0.3;
  // For rough data. Weight decay flattens a SiLU into a line, but leaves a ReLU its corner.
  Recipe rugged = ladder.with_history;
  rugged.form.activation = Activation::kRelu;
  rugged.training.loss.robust = kRobust / 2.5;
  rugged.training.loss.horizon =
      std::min(rugged.training.loss.horizon * 3 / 2, LongestLossHorizon(task));
  rugged.training.weight_decay = 0.12;
  rugged.training.sparsity = 0.03;
  ladder.others = {short_loss, linear, polynomial, rugged};

  Recipe slow = ladder.with_history;
  slow.training.loss.horizon = DriftSteps(task);
  slow.training.batch_size = kVector;
  slow.form.hidden_state = LimitHiddenState(task, 4);
  slow.form.history = std::min<std::size_t>(slow.form.history, 8);
  ScaleWidths(slow, 0.5);
  if (slow.training.loss.horizon > 3 * ladder.with_history.training.loss.horizon)
    ladder.others.push_back(slow);
  return ladder;
}

std::vector<Dimension> MakeDimensions(const Task& task, const Entry& leader) {
  const Recipe& base = leader.recipe;
  const std::size_t longest = LongestLossHorizon(task);
  const auto steps = [=](double factor) {
    return [=](Recipe& r) {
      std::size_t& horizon = r.training.loss.horizon;
      horizon =
          std::clamp<std::size_t>(std::lround(static_cast<double>(horizon) * factor), 1, longest);
    };
  };
  const auto history = [limit = task.history](double factor) {
    return [=](Recipe& r) {
      r.form.history =
          std::min<std::size_t>(std::lround(static_cast<double>(r.form.history) * factor), limit);
    };
  };
  std::vector<Dimension> dimensions{
      {steps(2), steps(0.5)},
      {history(2), history(0.3)},
      {[&task](Recipe& r) {
         r.form.hidden_state =
             LimitHiddenState(task, std::max<std::size_t>(2 * r.form.hidden_state, 2));
       },
       [](Recipe& r) { r.form.hidden_state /= 3; }},
      {[](Recipe& r) { r.training.loss.robust = r.training.loss.robust > 0 ? 0 : kRobust; }},
      {[](Recipe& r) { r.training.learning_rate *= 0.35; }}};
  if (base.form.hidden.empty()) return dimensions;
  dimensions.push_back({Widen, [](Recipe& r) { ScaleWidths(r, 0.5); }});
  dimensions.push_back(
      {[](Recipe& r) { r.training.weight_decay = std::max(0.1, 2 * r.training.weight_decay); },
       [](Recipe& r) {
         r.training.weight_decay = r.training.weight_decay == 0 ? 0.5 : r.training.weight_decay / 3;
       }});
  dimensions.back().emplace_back(
      [](Recipe& r) { r.training.sparsity = std::max(0.01, 2 * r.training.sparsity); });
  if (leader.overfits()) dimensions.back().emplace_back([](Recipe& r) { r.length *= 0.3; });

  if (!task.corpus.schema.action.empty())
    dimensions.push_back({[affine = base.affine](Recipe& r) { r.affine = !affine; }});

  Dimension& activations = dimensions.emplace_back();
  for (const Activation activation : {Activation::kSilu, Activation::kRelu, Activation::kTanh}) {
    activations.emplace_back([=](Recipe& r) { r.form.activation = activation; });
  }
  dimensions.push_back({[](Recipe& r) {
    r.form.hidden.resize(r.form.hidden.size() == 2 ? 3 : 2, r.form.hidden.back());
  }});

  if (base.form.history > 0) {
    dimensions.push_back({[](Recipe& r) {
      r.form.corrector_hidden = r.form.corrector_hidden.empty()
                                    ? std::vector{std::max(r.form.hidden.front() / 2, kNarrowest)}
                                    : std::vector<int>();
    }});
  }
  return dimensions;
}

std::vector<Recipe> InvariantVersions(const Task& task, const Entry& entry, Team& team) {
  const std::set<std::size_t> drifting = Drifting(task.corpus, entry.recipe);
  std::set<std::size_t> harmless;
  const Segments& validation = task.folds.front().validation;
  const double error = ValidationError(task, validation, entry.model, team);
  for (const std::size_t k : drifting.size() <= kMostStatesProbed ? drifting : harmless) {
    Ensemble blind = entry.model;
    blind.members.front().scaling.feature_gain[task.corpus.space.blocks()[k].feature] = 0;
    if (ValidationError(task, validation, blind, team) <= kHarmlessMultiple * error)
      harmless.insert(k);
  }
  std::vector<Recipe> versions;
  for (std::set<std::size_t> blocks : {drifting, harmless}) {
    blocks.insert(entry.recipe.invariant.begin(), entry.recipe.invariant.end());
    if (blocks.size() == entry.recipe.invariant.size()) continue;
    versions.push_back(entry.recipe);
    versions.back().invariant.assign(blocks.begin(), blocks.end());
  }
  return versions;
}

}  // namespace farstep::internal
