// The search's record: recipes tried at some cost, and how they rank.
#ifndef FARSTEP_TRAIN_TOURNAMENT_H_
#define FARSTEP_TRAIN_TOURNAMENT_H_

#include <cstddef>
#include <functional>
#include <vector>

#include "base/monitor.h"
#include "base/team.h"
#include "farstep/fit.h"
#include "train/recipe.h"
#include "train/validator.h"

namespace farstep::internal {

// A validation error that no user could tell from zero.
inline constexpr double kNegligibleError = 1e-4;

struct Entry {
  [[nodiscard]] bool linear() const { return recipe.form.hidden.empty(); }

  [[nodiscard]] bool polynomial() const {
    return !linear() && recipe.form.activation == Activation::kCubic;
  }
  [[nodiscard]] bool overfits() const { return training_error < 0.9 * error; }

  // What the ranking goes by.
  [[nodiscard]] double score() const { return error * handicap; }

  Recipe recipe;
  Ensemble model;               // From the first fold.
  double error = 0;             // The geometric mean over the folds in use.
  double unfamiliar_error = 0;  // The same, without the folds' familiar logs.
  double training_error = 0;
  double work = 0;      // For one fold; 0 for a baseline, which needs no training.
  double handicap = 1;  // For freedom that the model may misuse beyond the logs.
  bool blows_up = false;
};

// A polynomial extrapolates well if it is the system's true form, and wildly if not. It is taken
// for that if it is far better than the network, or reaches the same low noise floor. Much noise
// would hide the difference between any two forms.
[[nodiscard]] bool IsTrueForm(const Entry& polynomial, const Entry& network);

// After a tie, most of its final members must have been kept. If they blew up under stronger
// actions, the few that did not were lucky, and will under yet stronger ones.
[[nodiscard]] bool HoldsUp(const Entry& polynomial, const Entry& network, std::size_t kept,
                           std::size_t trained);

class Tournament {
 public:
  // Small validation sets are noisy, so small data is judged on several folds.
  Tournament(const Task& task, Random random, Team& team, Monitor& monitor);

  // `fit` makes the baseline for a fold.
  Entry AddBaseline(const std::function<Ensemble(std::size_t fold)>& fit);
  // Trains each distinct recipe for `work`, all on the same draws of batches, and returns the
  // results in order. Recipes that an interruption left untrained are missing.
  std::vector<Entry> Play(const std::vector<Recipe>& recipes, double work);

  // Each recipe's best result, best first. Those that blow up come last, unless most good ones
  // do: then the system itself is unstable.
  [[nodiscard]] std::vector<Entry> Ranking() const;
  // The best, or the simplest baseline or linear model that is as good.
  [[nodiscard]] Entry Winner() const;
  [[nodiscard]] std::vector<Candidate> Candidates(const Entry& chosen) const;
  [[nodiscard]] std::size_t folds() const { return folds_; }

 private:
  [[nodiscard]] double Root(double error) const;
  void Record(const Entry& entry);

  const Task* task_;
  Random random_;
  Team* team_;
  Monitor* monitor_;
  std::size_t folds_;
  double tie_;  // Errors within this factor cannot be told apart.
  std::size_t rounds_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_TOURNAMENT_H_
