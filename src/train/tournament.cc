#include "train/tournament.h"

#include <algorithm>
#include <cmath>

#include "train/defaults.h"
#include "train/run.h"
#include "train/stress.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kWantedValidationRows = 4'000;
// A simpler model is as good if its error is within this factor, or is negligible.
constexpr double kAsGood = 1.01;

constexpr double kGoodMultiple = 2;
constexpr double kFarBetter = 0.3;

// Few folds mean few distinct logs, none of which is typical of the others.
std::size_t FoldsInUse(const std::vector<Fold>& folds) {
  const std::size_t wanted = CeilDivide(kWantedValidationRows, CountRows(folds.front().validation));
  return folds.size() <= 4 ? folds.size() : std::min(folds.size(), wanted);
}

// Errors that are drifts vary far more from one training to the next.
double Tie(const Task& task) { return DriftSteps(task) > kVeryLongUnroll ? 1.15 : 1.005; }

// Under feedback the actions mirror the state, and a network may read the one for the other. Spare
// hidden states may learn the logs by heart. Neither shows on validation logs of the same kind, so
// the model without them wins a tie.
double Freedom(const Entry& entry) {
  return (entry.recipe.affine || entry.linear() ? 0 : 1) +
         std::log(std::max<double>(entry.recipe.form.hidden_state, 1)) / std::log(3);
}

}  // namespace

bool IsTrueForm(const Entry& polynomial, const Entry& network) {
  constexpr double kLowFloor = 0.03;
  const double fit = polynomial.training_error / network.training_error;
  const double check = polynomial.error / network.error;
  return check < kFarBetter ||
         (network.error < kLowFloor && fit > 0.9 && fit < 1.015 && check > 0.9 && check < 1.05);
}

bool HoldsUp(const Entry& polynomial, const Entry& network, std::size_t kept, std::size_t trained) {
  return polynomial.error < kFarBetter * network.error || 2 * kept > trained;
}

Tournament::Tournament(const Task& task, Random random, Team& team, Monitor& monitor)
    : task_(&task),
      random_(random),
      team_(&team),
      monitor_(&monitor),
      folds_(FoldsInUse(task.folds)),
      tie_(Tie(task)) {}

Entry Tournament::AddBaseline(const std::function<Ensemble(std::size_t fold)>& fit) {
  Entry entry{.error = 1};
  for (std::size_t f = folds_; f-- > 0;) {
    entry.model = fit(f);
    entry.error *= Root(ValidationError(*task_, task_->folds[f], entry.model, *team_));
  }
  entry.blows_up = BlowsUp(*task_, entry.model, *team_);
  Record(entry);
  return entry;
}

std::vector<Entry> Tournament::Play(const std::vector<Recipe>& recipes, double work) {
  const Random random = random_.Fork(rounds_++);
  std::vector<Run> runs;
  for (Recipe recipe : recipes) {
    Fund(recipe, *task_, work / static_cast<double>(folds_));
    if (monitor_->stopped() || std::ranges::find(runs, recipe, &Run::recipe) != runs.end())
      continue;
    for (std::size_t f = 0; f < folds_; ++f)
      runs.push_back({.recipe = recipe, .fold = f, .random = random.Fork(f), .keep_best = false});
  }
  Train(*task_, runs, *team_, *monitor_);

  std::vector<Entry> played(std::ranges::count(runs, 0, &Run::fold));
  team_->For(played.size(), [&](std::size_t k, std::size_t /*worker*/) {
    const std::span<const Run> own(&runs[k * folds_], folds_);
    if (std::ranges::min(own, {}, &Run::updates).updates == 0) return;
    Entry& entry = played[k] = {own.front().recipe, task_->Assemble({own.front().member.value()})};
    entry.model.description = Describe(entry.recipe, task_->corpus.space);
    entry.work = work / static_cast<double>(folds_);
    entry.blows_up = BlowsUp(*task_, entry.model, *team_);
    entry.handicap = std::pow(tie_, Freedom(entry));
    entry.error = entry.unfamiliar_error = 1;
    for (const Run& run : own) {
      const Fold& fold = task_->folds[run.fold];
      entry.error *= Root(run.error);
      entry.unfamiliar_error *= Root(
          fold.familiar.empty() ? run.error
                                : ValidationError(*task_, fold.validation,
                                                  task_->Assemble({run.member.value()}), *team_));
    }
    entry.training_error =
        ValidationError(*task_, task_->folds.front().training, entry.model, *team_);
  });
  std::erase_if(played, [](const Entry& entry) { return entry.work == 0; });
  for (const Entry& entry : played) Record(entry);
  return played;
}

double Tournament::Root(double error) const {
  return std::pow(std::max(error, 1e-30), 1 / static_cast<double>(folds_));
}

void Tournament::Record(const Entry& entry) {
  const auto old = std::ranges::find_if(
      entries_, [&](const Entry& other) { return entry.work > 0 && other.recipe == entry.recipe; });
  if (old == entries_.end()) {
    entries_.push_back(entry);
  } else if (entry.work == old->work) {
    // Keeping the luckier of two equal trials would favour whatever was tried twice.
    old->error = std::sqrt(old->error * entry.error);
  } else if (entry.error < old->error) {
    *old = entry;
  }
}

std::vector<Entry> Tournament::Ranking() const {
  std::vector<Entry> ranking = entries_;
  std::ranges::stable_sort(ranking, {}, &Entry::score);
  int stable_lead = 0;
  for (const Entry& entry : ranking) {
    if (entry.error <= kGoodMultiple * ranking.front().error)
      stable_lead += entry.blows_up ? -1 : 1;
  }
  if (stable_lead >= 0) std::ranges::stable_sort(ranking, {}, &Entry::blows_up);
  return ranking;
}

Entry Tournament::Winner() const {
  const std::vector<Entry> ranking = Ranking();
  const Entry& best = ranking.front();
  const auto simple = [&](const Entry& entry) {
    return entry.linear() && entry.error <= std::max(kAsGood * best.error, kNegligibleError) &&
           (best.blows_up || !entry.blows_up);
  };
  for (const Entry& entry : entries_) {
    if (entry.work == 0 && simple(entry)) return entry;
  }
  const auto linear = std::ranges::find_if(ranking, simple);
  return linear != ranking.end() ? *linear : best;
}

std::vector<Candidate> Tournament::Candidates(const Entry& chosen) const {
  std::vector<Candidate> candidates;
  for (const Entry& entry : Ranking()) {
    const Dynamics& member = entry.model.members.front();
    const bool learns = std::ranges::max(member.scaling.target_scale) > 0;
    candidates.push_back(
        {entry.model.description, entry.error, learns ? member.parameters() : 0,
         entry.recipe.training.updates,
         entry.model.description == chosen.model.description && entry.recipe == chosen.recipe,
         entry.blows_up ? "blew up on a long free run" : ""});
  }
  return candidates;
}

}  // namespace farstep::internal
