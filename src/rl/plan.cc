#include "rl/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <type_traits>

#include "data/checks.h"
#include "model/archive.h"
#include "rl/columns.h"
#include "rl/imagined_step.h"

namespace farstep::internal {
namespace {

constexpr double kMostBytes = 32e9;
constexpr double kEndless = std::numeric_limits<double>::max();

template <class... Values>
[[noreturn]] void Refuse(fmt::format_string<Values...> pattern, Values&&... values) {
  throw std::invalid_argument(fmt::format(pattern, std::forward<Values>(values)...));
}

std::string Text(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(names, ","));
}
std::string Text(const std::vector<double>& numbers) {
  return fmt::format("{}", fmt::join(numbers, ","));
}

void CheckRange(const char* name, double value, double least, double most = kEndless) {
  if (value >= least && value <= most) return;
  if (most == kEndless) Refuse("{} is {}. Give a finite number from {}.", name, value, least);
  Refuse("{} is {}. Give {} to {}.", name, value, least, most);
}

// Checks the options one by one, and lists them as it goes.
struct Checker {
  template <class T>
  void Take(const char* name, const T& value, double least = 0, double most = kEndless) {
    if constexpr (std::is_enum_v<T>) {
      settings.emplace_back(name, Name(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      CheckRange(name, value, least, most);
      settings.emplace_back(name, fmt::format("{}", value));
    } else {
      constexpr std::size_t kLongest = 32;
      if (value.empty() || value.size() > kLongest) {
        Refuse("{} has {} values. Give 1 to {}.", name, value.size(), kLongest);
      }
      for (const int each : value) CheckRange(name, each, least, most);
      settings.emplace_back(name, fmt::format("{}", fmt::join(value, ",")));
    }
  }

  template <class T>
  void Take(const char* name, std::optional<T>& value, const std::type_identity_t<T>& usual,
            double least = 0, double most = kEndless) {
    Applies(name, value.has_value());
    if (used) Take(name, value.emplace(value.value_or(usual)), least, most);
  }

  void Applies(const char* name, bool given) const {
    if (used || !given) return;
    Refuse("{} does not apply to {}. Leave it out, or choose another algorithm.", name,
           Name(algorithm));
  }

  NamedSettings& settings;
  Algorithm algorithm;
  bool used = true;  // Whether the algorithm uses the options that follow.
};

void CheckAgent(const Schema& schema, Checker& check, PolicyPlan& plan) {
  check.Take("hidden", plan.hidden, 1, 8192);
  check.Take("batch_size", plan.batch_size, 1, 1 << 16);
  check.Take("learning_rate", plan.learning_rate, 1e-12, 1);
  check.Take("discount", plan.discount, 0, 1);
  check.Take("target_rate", plan.target_rate, 1e-6, 1);
  check.Take("temperature", plan.temperature, 1e-12, 1e12);
  // A uniform action has the most, and asking for more would raise the temperature for ever.
  const auto actions = static_cast<double>(schema.action.size());
  check.Take("target_entropy", plan.target_entropy, -actions, -20 * actions, 0.68 * actions);
  check.Take("precision", plan.precision);
  check.used = !plan.offline();
  check.Take("warm_up_steps", plan.warm_up_steps, 1000, 1);
  check.Take("updates_per_step", plan.updates_per_step, plan.imagines() ? 20 : 1, 1, 1000);
  check.Take("buffer_size", plan.buffer_size, 1'000'000, 1);
  check.Applies("replay", plan.replay != 0);
}

void CheckRollouts(Checker& check, PolicyPlan& plan) {
  const bool offline = plan.offline();
  check.used = plan.imagines();
  check.Take("rollout_every", plan.rollout_every, offline ? 1000 : 250, 1);
  check.Take("rollouts", plan.rollouts, offline ? 10'000 : 100'000, 1);
  check.Take("kept_rounds", plan.kept_rounds, offline ? 5 : 4, 1, 1e5);
  check.Take("real_share", plan.real_share, 0.05, 0, 1);
  check.Take("penalty", plan.penalty, 0, 0, 1e12);
  check.Applies("rollout_length", !plan.rollout_length.empty());
  check.Applies("rollout_growth", !plan.rollout_growth.empty());
  if (!check.used) return;
  if (plan.rollout_length.empty()) plan.rollout_length = {offline ? 5 : 1};
  check.Take("rollout_length", plan.rollout_length, 1, 1e4);
  const std::vector<int>& growth = plan.rollout_growth;
  if (plan.rollout_length.size() == 1 && growth.empty()) return;
  if (plan.rollout_length.size() != 2 || growth.size() != 2 || growth[0] >= growth[1]) {
    Refuse(
        "Give one rollout_length, or two with the two rising steps of rollout_growth, between "
        "which the first becomes the second.");
  }
  check.Take("rollout_growth", growth);
}

void CheckModel(Checker& check, PolicyPlan& plan) {
  check.used = plan.algorithm == Algorithm::kMbpo;
  check.Take("members", plan.members, 7, 1, 256);
  const int members = plan.members.value_or(0);
  check.Take("elites", plan.elites, std::min(members, 5), 1, members);
  check.Take("model_hidden", plan.model_hidden, std::vector(4, 200), 1, 2048);
  check.Take("model_loss", plan.model_loss, ModelLoss::kLikelihood);
  check.Take("loss_horizon", plan.loss_horizon, 1, 1, 1000);
  check.Take("beta", plan.beta, 1, 1e-3, 100);
  check.Take("history", plan.history, 0, 0, 1000);
  check.Take("refit_updates", plan.refit_updates, 250, 1, 1e8);
  const bool certain = check.used ? plan.elites == 1 && plan.model_loss == ModelLoss::kSquared
                                  : plan.model && !KnowsUncertainty(*plan.model);
  if (plan.penalty > 0 && certain) {
    Refuse(
        "penalty needs a model with a Gaussian head or several members. Give one, or no penalty.");
  }
  check.used = !check.used;
  check.Applies("model", plan.model.has_value());
  if (plan.model) {
    check.settings.emplace_back("model", fmt::format("{} ({:08x})", plan.model->description(),
                                                     Checksum(plan.model->ToBytes())));
    if (plan.effort) Refuse("Both a model and the effort to fit one are given. Give one.");
    if (!plan.offline() && plan.model->history() == 0) {
      Refuse("The model has no history, so it cannot filter. Fit one with history, or give none.");
    }
  } else {
    check.used = plan.offline();
    check.Take("effort", plan.effort, Effort::kNormal);
  }
}

void CheckRunning(const SystemInfo* system, PolicyPlan& plan) {
  CheckRange("steps", plan.steps.emplace(plan.steps.value_or(plan.offline() ? 200'000 : 100'000)),
             1);
  if (*plan.steps <= plan.warm_up_steps) {
    Refuse("steps is {}, so nothing would be learned after the {} warm_up_steps. Change either.",
           *plan.steps, *plan.warm_up_steps);
  }
  plan.evaluate_every = plan.evaluate_every.value_or(std::max(*plan.steps / 20, 1));
  CheckRange("evaluate_every", *plan.evaluate_every, 1);
  CheckRange("evaluation_episodes", plan.evaluation_episodes, 0, 1e4);
  CheckRange("time_limit", plan.time_limit.value_or(0), 0);
  CheckRange("checkpoint_every", plan.checkpoint_every, 0);
  CheckRange("replay", plan.replay, 0);
  if (system == nullptr) plan.evaluation_episodes = 0;
  if (plan.stop_return && plan.evaluation_episodes == 0) {
    Refuse("stop_return needs evaluations. Give a system and evaluation_episodes.");
  }
}

void CheckMemory(const Schema& schema, const PolicyPlan& plan) {
  const auto columns = static_cast<double>(schema.state.size() + schema.action.size() + 2);
  double rows = 2.0 * std::min(plan.buffer_size.value_or(0), *plan.steps);
  if (plan.imagines()) {
    rows += 1.0 * *plan.rollouts * *plan.kept_rounds * std::ranges::max(plan.rollout_length);
  }
  const double units = std::accumulate(plan.hidden.begin(), plan.hidden.end(), columns);
  const double bytes =
      8 * columns * rows + 64 * units * (plan.batch_size + std::ranges::max(plan.hidden));
  if (bytes <= kMostBytes) return;
  Refuse(
      "This run would take about {:.0f} GB, and the limit is {:.0f} GB. Lower buffer_size, "
      "rollouts, rollout_length, kept_rounds, hidden or batch_size.",
      bytes / 1e9, kMostBytes / 1e9);
}

void Narrow(const char* name, const std::map<std::string, double>& given, const Schema& schema,
            std::vector<double>& bounds) {
  if (given.contains("*")) std::ranges::fill(bounds, given.at("*"));
  for (const auto& [column, value] : given) {
    if (column == "*") continue;
    const auto found = std::ranges::find(schema.action, column);
    if (found == schema.action.end()) {
      Refuse("{} names \"{}\". Give one of {}.", name, column, ListNames(schema.action));
    }
    bounds[found - schema.action.begin()] = value;
  }
}

void FindBounds(const Schema& schema, const SystemInfo* system, const Dataset* logs,
                PolicyPlan& plan) {
  const std::size_t count = schema.action.size();
  std::vector<double> least(count, -HUGE_VAL);
  std::vector<double> most(count, HUGE_VAL);
  if (system != nullptr) {
    const std::vector<std::size_t> places = MatchColumns(schema, *system).actions;
    for (std::size_t k = 0; k < count; ++k) {
      least[k] = system->action_low.at(places[k]);
      most[k] = system->action_high.at(places[k]);
    }
  }
  plan.low = least;
  plan.high = most;
  if (logs != nullptr) {
    const Statistics seen(logs->schema, StateSpace(logs->schema), WholeEpisodes(*logs));
    for (std::size_t k = 0; k < count; ++k) {
      plan.low[k] = std::clamp(seen.actions[k].lowest(), least[k], most[k]);
      plan.high[k] = std::clamp(seen.actions[k].highest(), least[k], most[k]);
    }
  }
  Narrow("action_low", plan.action_low, schema, plan.low);
  Narrow("action_high", plan.action_high, schema, plan.high);
  for (std::size_t k = 0; k < count; ++k) {
    const double low = plan.low[k];
    const double high = plan.high[k];
    if (std::isfinite(high - low) && least[k] <= low && low <= high && high <= most[k]) continue;
    Refuse(
        "The bounds of \"{}\" are {} and {}. Give a finite action_low and action_high, in that "
        "order and within [{}, {}].",
        schema.action[k], low, high, least[k], most[k]);
  }
}

std::string Fingerprint(const Dataset& logs) {
  ByteWriter sums;
  for (const Episode& episode : logs.episodes) {
    ByteWriter bytes;
    TransferEpisode(bytes, logs.schema, episode);
    sums.Plain(Checksum(bytes.bytes));
  }
  return fmt::format("{} rows ({:08x})", CountRows(WholeEpisodes(logs)), Checksum(sums.bytes));
}

}  // namespace

PolicyPlan::PolicyPlan(const TrainPolicyOptions& options, const Schema& schema,
                       const SystemInfo* real, const Dataset* logs)
    : TrainPolicyOptions(options) {
  if (!algorithm) algorithm = logs != nullptr ? Algorithm::kOffline : Algorithm::kSac;
  if (offline() != (logs != nullptr)) {
    Refuse("algorithm is {}. Give offline with logs, and sac or mbpo without.", Name(*algorithm));
  }
  if (schema.action.empty()) Refuse("There are no actions to learn. Name the action columns.");
  if (!schema.disturbance.empty()) {
    Refuse("A policy cannot choose the disturbance {}. Make it a state, or leave it out.",
           ListNames(schema.disturbance));
  }
  if (real != nullptr && !real->rewarded) {
    Refuse("\"{}\" has no reward. Choose a system with one.", real->name);
  }
  FindBounds(schema, real, logs, *this);

  Checker check{settings, *algorithm};
  check.Take("algorithm", *algorithm);
  if (real != nullptr) episode_steps = episode_steps.value_or(real->episode_steps);
  CheckRange("episode_steps", episode_steps.value_or(1), 1, 1e8);
  if (logs != nullptr) {
    settings.emplace_back("data", Fingerprint(*logs));
  } else {
    settings.emplace_back("system", real->name);
    settings.emplace_back("sensor_noise", Text(real->sensor_noise));
    check.Take("episode_steps", *episode_steps);
    settings.insert(settings.end(), context.begin(), context.end());
  }
  settings.emplace_back("state", Text(schema.state));
  settings.emplace_back("action", Text(schema.action));
  settings.emplace_back("action_low", Text(low));
  settings.emplace_back("action_high", Text(high));
  settings.emplace_back("seed", std::to_string(seed));
  CheckAgent(schema, check, *this);
  CheckRollouts(check, *this);
  CheckModel(check, *this);
  CheckRunning(real, *this);
  CheckMemory(schema, *this);
  std::erase_if(settings, [](const auto& setting) { return setting.second.empty(); });
}

std::size_t PolicyPlan::RolloutLength(std::size_t step) const {
  if (rollout_growth.empty()) return rollout_length.front();
  const double share =
      (static_cast<double>(step) - rollout_growth[0]) / (rollout_growth[1] - rollout_growth[0]);
  return static_cast<std::size_t>(
      std::lerp(rollout_length[0], rollout_length[1], std::clamp(share, 0.0, 1.0)));
}

Actor PolicyPlan::MakeActor(const Schema& schema) const {
  Actor actor(schema, hidden);
  actor.low = low;
  actor.high = high;
  return actor;
}

SacSettings PolicyPlan::Sac() const {
  return {.batch_size = static_cast<std::size_t>(batch_size),
          .learning_rate = learning_rate,
          .discount = discount,
          .target_rate = target_rate,
          .target_entropy = *target_entropy,
          .temperature = temperature,
          .real_share = real_share.value_or(1),
          .precision = precision};
}

GrowthOptions PolicyPlan::Growth() const {
  constexpr std::size_t kStepsInBatch = 256;
  constexpr std::size_t kLeastBatch = 32;
  GrowthOptions growth{.members = static_cast<std::size_t>(*members)};
  Form& form = growth.recipe.form;
  form.hidden = *model_hidden;
  form.activation = Activation::kSilu;
  form.gaussian = model_loss == ModelLoss::kLikelihood;
  form.history = *history;
  growth.recipe.training = {
      .loss = {.horizon = static_cast<std::size_t>(*loss_horizon),
               .weights = beta == 1 ? Weights::kUniform : Weights::kDecay,
               .beta = *beta},
      .optimizer = Optimizer::kSoap,
      .precision = precision,
      .batch_size = std::max(Padded(kStepsInBatch / (*history + *loss_horizon)), kLeastBatch),
      .updates = static_cast<std::size_t>(*refit_updates),
      .learning_rate = 5e-3,
      .weight_decay = 0.01,
      .anneal = true};
  return growth;
}

}  // namespace farstep::internal
