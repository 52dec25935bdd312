// The options of reinforcement learning. policy_training.h has the calls, and policy.h their
// result. docs/policies.md gives the method.
#ifndef FARSTEP_TRAIN_POLICY_H_
#define FARSTEP_TRAIN_POLICY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/fit.h"
#include "farstep/model.h"
#include "farstep/settings.h"

namespace farstep {

enum class Algorithm { kSac, kMbpo, kOffline };
enum class ModelLoss { kLikelihood, kSquared };

constexpr auto Names(Algorithm /*tag*/) {
  return std::to_array<std::string_view>({"sac", "mbpo", "offline"});
}
constexpr auto Names(ModelLoss /*tag*/) {
  return std::to_array<std::string_view>({"likelihood", "squared"});
}

// A point of the learning curve. Means are since the last point, and NaN where there is nothing to
// take one of.
struct CurvePoint {
  std::size_t step = 0;
  std::size_t updates = 0;
  double seconds = 0;
  double mean_return = 0;      // Of `returns`.
  double training_return = 0;  // Of the episodes that were learned from, with their exploration.
  double critic_error = 0;     // RMS, against the critics' targets.
  double value = 0;            // What the critics expect of the actor.
  double entropy = 0;
  double temperature = 0;
  double model_error = 0;      // Of MBPO's elites on held-out data, as a share of the spread.
  double imagined_reward = 0;  // For a step, with the penalty.
  double imagined_steps = 0;   // In a rollout.
  // On the real system, without exploration. Empty if there is no system.
  std::vector<double> returns;
};

struct TrainPolicyOptions {
  std::optional<Algorithm> algorithm;  // By default offline with logs, and otherwise SAC.
  // Steps on the system; 100,000. Offline, a step is one update; 200,000.
  std::optional<int> steps;
  std::optional<int> episode_steps;     // The most in an episode. By default, the system's own.
  std::optional<int> warm_up_steps;     // Under random actions, before any update; 1,000.
  std::optional<int> updates_per_step;  // 1, or 20 for MBPO.
  std::optional<int> buffer_size;       // The newest steps on the system that are kept; 1,000,000.
  // By action, or "*" for all. By default the system's bounds, and offline the range of the logs
  // within those.
  std::map<std::string, double> action_low;
  std::map<std::string, double> action_high;

  std::vector<int> hidden = {256, 256};  // Layer widths of the actor and the critics.
  int batch_size = 256;
  double learning_rate = 3e-4;
  double discount = 0.99;
  double target_rate = 0.005;  // How far the critics' slow copies follow them in an update.
  double temperature = 1;      // The first weight of the entropy, which is then tuned.
  // Of actions scaled to [-1, 1]. By default, -1 for each action.
  std::optional<double> target_entropy;
  Precision precision = Precision::kBfloat16;  // Of training, where the processor has it.

  // Offline, the model to imagine with; without one, Fit searches at this effort. For SAC, a model
  // with history, as the filter that the policy sees through.
  std::optional<Model> model;
  std::optional<Effort> effort;

  // Imagined data, for MBPO and offline. Defaults are in that order.
  std::optional<int> rollout_every;  // Steps between rounds of rollouts; 250 or 1,000.
  std::optional<int> rollouts;       // In a round; 100,000 or 10,000.
  // Steps in a rollout; 1 or 5. Of two values, the first grows to the second between the two steps
  // of `rollout_growth`.
  std::vector<int> rollout_length;
  std::vector<int> rollout_growth;
  std::optional<int> kept_rounds;    // 4 or 5.
  std::optional<double> real_share;  // Of each batch; 0.05.
  std::optional<double> penalty;     // Taken from a reward for each unit of uncertainty; 0.

  // MBPO's model, which is refitted before each round.
  std::optional<int> members;                    // 7.
  std::optional<int> elites;                     // The best members, which alone are used; 5.
  std::optional<std::vector<int>> model_hidden;  // 200, 200, 200, 200.
  std::optional<ModelLoss> model_loss;           // The likelihood.
  std::optional<int> loss_horizon;               // Steps unrolled in the loss; 1.
  std::optional<double> beta;                    // Step j weighs beta^j; 1.
  std::optional<int> history;        // Past rows that its filter is trained on; 0 for no filter.
  std::optional<int> refit_updates;  // Of each member; 250, and four times as many at first.

  // The system is evaluated at the first end of an episode after this many steps, and at the last
  // step. By default, a twentieth of `steps`.
  std::optional<int> evaluate_every;
  int evaluation_episodes = 10;
  std::optional<double> stop_return;  // Ends the run at an evaluation that returns this much.
  std::optional<double> time_limit;   // Seconds.
  // How many of the kept training episodes the result holds, evenly spaced.
  int replay = 0;

  // A file that is written at this interval in seconds, and when the run ends for any reason but
  // divergence. If it exists the run goes on from it, to the same result as if it had never
  // stopped, unless `resume` is false.
  std::string checkpoint;
  double checkpoint_every = 120;
  bool resume = true;
  // What else a checkpoint must have in common with this run, such as the system's parameters.
  std::map<std::string, std::string> context;

  std::string system;  // The name given on the command line.
  std::uint64_t seed = 0;
  int threads = 0;  // 0 uses every core. The result does not depend on it.
  // Both are called on the calling thread. If `progress` returns false, the run ends early.
  std::function<bool(const Progress&)> progress;
  std::function<void(const std::vector<CurvePoint>& curve)> curve_grew;
};

}  // namespace farstep

#endif  // FARSTEP_TRAIN_POLICY_H_
