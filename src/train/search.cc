#include "train/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "farstep/evaluate.h"
#include "train/defaults.h"
#include "train/finalists.h"
#include "train/named.h"
#include "train/structure.h"
#include "train/tournament.h"
#include "train/variants.h"

namespace farstep::internal {
namespace {

// How an effort divides its budget. What the rounds leave goes to the final members.
struct Schedule {
  double trial_share;  // For one recipe in the ladder or among variants.
  int variant_rounds;
  std::size_t semifinalists;  // Each gets kSemifinalMultiple trials' worth.
  std::size_t members;        // While longer training still pays.
  std::size_t most_members;   // Once it does not.
};
constexpr std::array<Schedule, 3> kSchedules{
    {{0.05, 0, 0, 2, 4}, {0.011, 1, 6, 4, 18}, {0.0055, 3, 6, 8, 24}}};
constexpr double kSemifinalMultiple = 3;
// Smaller gains than this are within the noise of training.
constexpr double kRealGain = 0.99;
// Leaving a state out is worth this much validation error: the validation logs cover the same
// ground as the training logs, and later ones need not.
constexpr double kInvariantAllowance = 1.08;
constexpr double kColdStartAllowance = 1.3;
// More would overshoot: several changes often mend the same fault.
constexpr std::size_t kMostChangesAtOnce = 3;
// Trials on several folds get more, and the final members of such small data need less.
constexpr double kFoldedTrialMultiple = 1.35;
// Recipes this close to the best take turns among the final members.
constexpr double kFinalistMultiple = 1.03;
constexpr std::size_t kMostFinalists = 4;
constexpr double kNoisyFinalistMultiple = 1.06;
constexpr std::size_t kMostNoisyFinalists = 6;
// Such members differ so much that their number is worth going past what is left of the budget.
constexpr double kNoisyOverspend = 1.5;
constexpr double kContenderMultiple = 1.2;

const Entry* Find(const std::vector<Entry>& entries, const Recipe& recipe) {
  const auto found = std::ranges::find(entries, recipe, &Entry::recipe);
  return found == entries.end() ? nullptr : &*found;
}

class Searcher {
 public:
  Searcher(const Task& task, const FitOptions& options, Team& team, Monitor& monitor)
      : task_(task),
        options_(options),
        team_(team),
        monitor_(monitor),
        schedule_(kSchedules.at(static_cast<std::size_t>(options.effort))),
        left_(Budget(task, options.effort)),
        tournament_(task, Random(options.seed).Fork(10), team, monitor),
        trial_(schedule_.trial_share * left_ *
               (tournament_.folds() > 1 ? kFoldedTrialMultiple : 1)) {}

  Selection Run() {
    const Ladder ladder = MakeLadder(task_, options_);
    monitor_.Plan(left_);
    AddBaselines();
    if (tournament_.Winner().error > kNegligibleError) {
      ClimbLadder(ladder);
      TryInvariance();
      TryAffine();
      for (int round = 0; round < schedule_.variant_rounds; ++round) TryVariants();
      PlaySemifinal();
    }
    Entry winner = Choose();
    selection_.model = winner.work > 0 ? Final(winner) : winner.model;
    if (winner.polynomial() && !monitor_.stopped() &&
        !HoldsUp(winner, Leaders().front(), selection_.model.members.size(), schedule_.members)) {
      winner = Leaders().front();
      selection_.model = Final(winner);
    }
    selection_.candidates = tournament_.Candidates(winner);
    selection_.ingredients.push_back({"chosen", winner.error});
    selection_.used_validation_data = winner.work > 0;
    std::erase_if(selection_.rivals, [&](const Ensemble& rival) {
      return rival.description == selection_.model.description;
    });
    return selection_;
  }

 private:
  std::vector<Entry> Play(const char* stage, const std::vector<Recipe>& recipes, double work) {
    monitor_.SetStage(stage);
    std::vector<Entry> played = tournament_.Play(recipes, work);
    left_ -= work * static_cast<double>(played.size());
    return played;
  }

  // Trained networks and linear models, best first. Once invariance is accepted, only those that
  // have it.
  [[nodiscard]] std::vector<Entry> Leaders() const {
    std::vector<Entry> ranking = tournament_.Ranking();
    std::erase_if(ranking, [&](const Entry& entry) {
      return entry.work == 0 || entry.polynomial() ||
             (!invariant_.empty() && entry.recipe.invariant != invariant_);
    });
    return ranking;
  }

  [[nodiscard]] std::optional<Entry> Polynomial() const {
    const std::vector<Entry> ranking = tournament_.Ranking();
    const auto found = std::ranges::find_if(ranking, &Entry::polynomial);
    return found == ranking.end() || found->blows_up ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] Entry Choose() const {
    Entry simple = tournament_.Winner();
    if (simple.linear() || Leaders().empty()) return simple;
    const Entry network = Leaders().front();
    const std::optional<Entry> polynomial = Polynomial();
    return polynomial && IsTrueForm(*polynomial, network) ? *polynomial : network;
  }

  void AddBaselines() {
    const Recipe given = FindStructure(task_.corpus, options_, /*discover=*/false);
    const auto linear = [&](std::size_t fold) { return FitLin(task_, fold, given); };
    const Ensemble held = HoldLast(ToModel(linear(0))).ensemble();
    const Entry hold =
        tournament_.AddBaseline([&](std::size_t) -> const Ensemble& { return held; });
    const Entry lin = tournament_.AddBaseline(linear);
    selection_.ingredients = {{"hold-last", hold.error}, {"linear", lin.error}};
    selection_.rivals = {lin.model};
  }

  void ClimbLadder(const Ladder& ladder) {
    std::vector<Recipe> recipes{ladder.with_history, ladder.one_step, ladder.multi_step};
    recipes.insert(recipes.end(), ladder.others.begin(), ladder.others.end());
    const std::vector<Entry> played = Play("comparing model families", recipes, trial_);
    const char* memory = task_.history > 0 ? "history and hidden state" : "hidden state";
    for (const auto& [name, recipe] : {std::pair("one-step network", &ladder.one_step),
                                       {"multi-step loss", &ladder.multi_step},
                                       {task_.causal ? "history" : memory, &ladder.with_history}}) {
      const Entry* entry = Find(played, *recipe);
      if (entry == nullptr) continue;
      selection_.ingredients.push_back({name, entry->error});
      if (recipe == &ladder.one_step)
        selection_.rivals.emplace_back(entry->model).description = name;
    }
  }

  void TryInvariance() {
    if (monitor_.stopped()) return;
    const Entry base = Leaders().front();
    const double limit = kInvariantAllowance * base.unfamiliar_error;
    for (const Entry& entry :
         Play("testing structure", InvariantVersions(task_, base, team_), trial_)) {
      if (entry.unfamiliar_error > limit || (entry.blows_up && !base.blows_up)) continue;
      // Given history, hidden state can stand in for a state that does matter. From one row it
      // cannot.
      const auto cold = [&](const Entry& e) {
        return ValidationError(task_, task_.folds.front().validation, e.model, team_,
                               /*use_history=*/false);
      };
      if (entry.recipe.form.history > 0 &&
          cold(entry) > std::max(limit, kColdStartAllowance * cold(base)))
        continue;
      invariant_ = entry.recipe.invariant;
      return;
    }
  }

  void TryAffine() {
    if (monitor_.stopped() || task_.corpus.schema.action.empty()) return;
    const Entry base = Leaders().front();
    if (base.linear()) return;
    std::vector<Recipe> recipes{base.recipe};
    for (const Entry& entry : tournament_.Ranking()) {
      if (entry.polynomial() && entry.error < kContenderMultiple * base.error)
        recipes.push_back(entry.recipe);
    }
    for (Recipe& recipe : recipes) recipe.affine = true;
    Play("testing structure", recipes, trial_);
  }

  // Tries one change at a time from the leader, and then the good changes together.
  void TryVariants() {
    if (monitor_.stopped()) return;
    const Entry base = Leaders().front();
    const std::vector<Dimension> dimensions = MakeDimensions(task_, base);
    const auto changed = [](Recipe recipe, const Change& change) {
      change(recipe);
      return recipe;
    };
    // The base plays again, on the same draws as its variants.
    std::vector<Recipe> recipes{base.recipe};
    for (const Dimension& dimension : dimensions) {
      for (const Change& change : dimension) recipes.push_back(changed(base.recipe, change));
    }
    const std::vector<Entry> played = Play("tuning", recipes, trial_);
    if (monitor_.stopped()) return;
    std::vector<std::pair<double, const Change*>> gains;
    for (const Dimension& dimension : dimensions) {
      const auto score = [&](const Change& change) {
        return Find(played, changed(base.recipe, change))->score();
      };
      const Change& best = *std::ranges::min_element(dimension, {}, score);
      if (score(best) < kRealGain * played.front().score()) gains.emplace_back(score(best), &best);
    }
    std::ranges::stable_sort(gains, {}, [](const auto& gain) { return gain.first; });
    gains.resize(std::min(gains.size(), kMostChangesAtOnce));
    Recipe combined = base.recipe;
    for (const auto& [score, change] : gains) (*change)(combined);
    if (Find(played, combined) == nullptr) Play("tuning", {combined}, trial_);
    combined_ = combined;
  }

  void PlaySemifinal() {
    if (monitor_.stopped() || schedule_.semifinalists == 0) return;
    const std::vector<Entry> leaders = Leaders();
    // Wider networks lose short trials and win long ones.
    std::vector<Recipe> recipes{leaders.front().recipe, combined_, combined_};
    if (!leaders.front().overfits()) Widen(recipes.back());
    const std::optional<Entry> polynomial = Polynomial();
    if (polynomial && polynomial->error < kContenderMultiple * leaders.front().error)
      recipes.push_back(polynomial->recipe);
    // The best linear model if a network leads, and the reverse.
    const auto other = std::ranges::find(leaders, !leaders.front().linear(), &Entry::linear);
    if (other != leaders.end() && other->error < kContenderMultiple * leaders.front().error) {
      recipes.push_back(other->recipe);
    }
    for (const Entry& entry : leaders) recipes.push_back(entry.recipe);
    std::vector<Recipe> distinct;
    for (const Recipe& recipe : recipes) {
      if (distinct.size() < schedule_.semifinalists && std::ranges::count(distinct, recipe) == 0)
        distinct.push_back(recipe);
    }
    Play("training the best for longer", distinct, kSemifinalMultiple * trial_);
    longer_pays_ = Leaders().front().error < kRealGain * leaders.front().error;
  }

  // The winner, and then up to `most` in all of the networks within `multiple` of its score.
  [[nodiscard]] std::vector<Entry> Finalists(const Entry& winner, double multiple,
                                             std::size_t most) const {
    std::vector<Entry> finalists{winner};
    for (const Entry& entry : Leaders()) {
      if (finalists.size() == most || entry.score() > multiple * winner.score()) break;
      if (entry.recipe != winner.recipe && entry.blows_up == winner.blows_up)
        finalists.push_back(entry);
    }
    return finalists;
  }

  Ensemble Final(const Entry& winner) {
    FinalPlan plan{{winner}, schedule_.members, left_ / static_cast<double>(schedule_.members)};
    if (winner.linear()) {
      plan = {{winner}, 1, std::min(left_, 2 * kSemifinalMultiple * winner.work)};
    } else if (winner.polynomial()) {
      // The rest is for the network, should these members not hold up.
      plan.work = std::min(plan.work / 2, winner.work);
    } else if (winner.overfits() && (!longer_pays_ || tournament_.folds() > 1)) {
      // Where data and not work is the limit, longer training overfits, and the ranking is noisy.
      // More members help, and more so if they differ.
      plan.finalists = Finalists(winner, kNoisyFinalistMultiple, kMostNoisyFinalists);
      plan.work =
          std::min(plan.work, 1.2 * std::ranges::max(plan.finalists, {}, &Entry::work).work);
      plan.members =
          std::min(2 * static_cast<std::size_t>(kNoisyOverspend * left_ / plan.work / 2 + 0.01),
                   schedule_.most_members);
    } else {
      plan.finalists = Finalists(winner, kFinalistMultiple, kMostFinalists);
    }
    monitor_.Plan(plan.work * static_cast<double>(plan.members));
    left_ -= plan.work * static_cast<double>(plan.members);
    monitor_.SetStage("training the final model");
    return TrainFinalists(task_, plan, Random(options_.seed).Fork(11), team_, monitor_);
  }

  const Task& task_;
  const FitOptions& options_;
  Team& team_;
  Monitor& monitor_;
  Schedule schedule_;
  double left_;
  Tournament tournament_;
  double trial_;
  Selection selection_;
  std::vector<std::size_t> invariant_;
  Recipe combined_;
  bool longer_pays_ = true;
};

}  // namespace

Selection Search(const Task& task, const FitOptions& options, Team& team, Monitor& monitor) {
  return Searcher(task, options, team, monitor).Run();
}

}  // namespace farstep::internal
