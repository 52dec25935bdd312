#include <limits>

#include "jobs/option_table.h"

namespace farstep::internal {
namespace {

using enum Option::Form;
using Own = TrainPolicyOptions;

template <class Field>
decltype(Option::set) SetOwn(Field field) {
  return Set(&Options::train_policy, field);
}

decltype(Option::set) SetSigned(std::optional<double> Own::* field) {
  return [=](Options& options, const Values& values) {
    Signed number;
    Assign(values, number);
    options.train_policy.*field = number.value;
  };
}

// A lone number is for every action.
decltype(Option::set) SetBounds(std::map<std::string, double> Own::* field) {
  return [=](Options& options, Values values) {
    if (values.size() == 1 && values[0].find('=') == std::string::npos) values[0].insert(0, "*=");
    std::map<std::string, Signed> numbers;
    Assign(values, numbers);
    for (const auto& [name, number] : numbers) (options.train_policy.*field)[name] = number.value;
  };
}

void SetReplay(Options& options, const Values& values) {
  Assign(values == Values{"all"} ? Values{std::to_string(std::numeric_limits<int>::max())} : values,
         options.train_policy.replay);
}

Table Files() {
  return {
      Data(),
      Out("DIR",
          "Gets policy.farstep, report.html, summary.json, curve.csv and a checkpoint (default on "
          "the command line: farstep-policy)"),
      {"resume", "", kSwitch, SetOwn(&Own::resume),
       "Go on from the checkpoint there, or else replace that run (default: on)"},
      {"checkpoint_every", "SECONDS", kOne, SetOwn(&Own::checkpoint_every),
       "How often to write the checkpoint (default: 120)"},
      {"replay", "N|all", kOne, SetReplay,
       "Also keep this many training episodes, evenly spaced, as replay.csv"},
  };
}

Table Task() {
  return {
      {"system", "SYSTEM", kOne, SetOwn(&Own::system),
       "A built-in system, or gym:ID. With logs, it is only used for evaluation"},
      {"algorithm", Choices<Algorithm>(), kOne, SetOwn(&Own::algorithm),
       "How to learn (default: offline with logs, and otherwise sac)"},
      {"steps", "N", kOne, SetOwn(&Own::steps),
       "Steps on the system (default: 100000), or offline, updates (default: 200000)"},
      {"episode_steps", "N", kOne, SetOwn(&Own::episode_steps),
       "The most steps in an episode (default: the system's own)"},
      {"action_low", "[COLUMN=]VALUE", kList, SetBounds(&Own::action_low),
       "Lower bounds (default: the system's, and offline the range of the logs)"},
      {"action_high", "[COLUMN=]VALUE", kList, SetBounds(&Own::action_high), "Upper bounds"},
      {"evaluate_every", "STEPS", kOne, SetOwn(&Own::evaluate_every),
       "Between points of the learning curve (default: a twentieth of the steps)"},
      {"evaluation_episodes", "N", kOne, SetOwn(&Own::evaluation_episodes),
       "For each point, without exploration (default: 10)"},
      {"stop_return", "RETURN", kOne, SetSigned(&Own::stop_return),
       "Stop at an evaluation that returns this much"},
      {"time_limit", "SECONDS", kOne, SetOwn(&Own::time_limit),
       "Stop then; the same command goes on from there"},
  };
}

Table Agent() {
  return {
      {"hidden", "WIDTHS", kList, SetOwn(&Own::hidden),
       "Layers of the actor and the critics (default: 256,256)"},
      {"batch_size", "N", kOne, SetOwn(&Own::batch_size), "Steps in an update (default: 256)"},
      {"learning_rate", "RATE", kOne, SetOwn(&Own::learning_rate),
       "Of the actor, the critics and the temperature (default: 3e-4)"},
      {"discount", "GAMMA", kOne, SetOwn(&Own::discount), "For each step (default: 0.99)"},
      {"target_rate", "TAU", kOne, SetOwn(&Own::target_rate),
       "How far the critics' slow copies follow in an update (default: 0.005)"},
      {"temperature", "ALPHA", kOne, SetOwn(&Own::temperature),
       "The first weight of the entropy (default: 1)"},
      {"target_entropy", "NATS", kOne, SetSigned(&Own::target_entropy),
       "That the temperature is tuned for (default: -1 for each action)"},
      {"warm_up_steps", "N", kOne, SetOwn(&Own::warm_up_steps),
       "Under random actions, before any update (default: 1000)"},
      {"updates_per_step", "N", kOne, SetOwn(&Own::updates_per_step),
       "After each step on the system (default: 1, or 20 for mbpo)"},
      {"buffer_size", "N", kOne, SetOwn(&Own::buffer_size),
       "The newest steps that are kept (default: 1000000)"},
      {"precision", Choices<Precision>(), kOne, SetOwn(&Own::precision),
       "Of the products in training (default: bfloat16, where the processor has it)"},
  };
}

Table Rollouts() {
  return {
      {"model", "FILE", kOne, Set(&Options::init),
       "Offline, the model to imagine with (default: fit one). For sac, a filter to see through"},
      {"effort", Choices<Effort>(), kOne, SetOwn(&Own::effort),
       "Of that offline fit (default: normal)"},
      {"rollout_every", "STEPS", kOne, SetOwn(&Own::rollout_every),
       "Between rounds of rollouts; mbpo refits before each (default: 250, offline 1000)"},
      {"rollouts", "N", kOne, SetOwn(&Own::rollouts),
       "In a round (default: 100000, offline 10000)"},
      {"rollout_length", "N[,LAST]", kList, SetOwn(&Own::rollout_length),
       "Steps in a rollout (default: 1, offline 5)"},
      {"rollout_growth", "FROM,TO", kList, SetOwn(&Own::rollout_growth),
       "The steps of the run between which that length goes from N to LAST"},
      {"kept_rounds", "N", kOne, SetOwn(&Own::kept_rounds),
       "The newest rounds that are learned from (default: 4, offline 5)"},
      {"real_share", "SHARE", kOne, SetOwn(&Own::real_share), "Of each batch (default: 0.05)"},
      {"penalty", "LAMBDA", kOne, SetOwn(&Own::penalty),
       "Taken from an imagined reward for each unit of uncertainty, as in MOPO (default: 0)"},
  };
}

Table Refits() {
  return {
      {"members", "N", kOne, SetOwn(&Own::members), "Size of the ensemble (default: 7)"},
      {"elites", "N", kOne, SetOwn(&Own::elites),
       "The best members, which alone are used (default: 5)"},
      {"model_hidden", "WIDTHS", kList, SetOwn(&Own::model_hidden),
       "Layers of a member (default: 200,200,200,200)"},
      {"model_loss", Choices<ModelLoss>(), kOne, SetOwn(&Own::model_loss),
       "With a Gaussian head, or without (default: likelihood)"},
      {"loss_horizon", "N", kOne, SetOwn(&Own::loss_horizon),
       "Steps unrolled in the loss (default: 1)"},
      {"beta", "BETA", kOne, SetOwn(&Own::beta), "Step j weighs BETA^j (default: 1)"},
      {"history", "N", kOne, SetOwn(&Own::history),
       "Past rows to learn a filter from, for noisy sensors (default: 0)"},
      {"refit_updates", "N", kOne, SetOwn(&Own::refit_updates),
       "Of each member in a refit; the first has four times as many (default: 250)"},
  };
}

}  // namespace

Table TrainPolicyTable() {
  Table table;
  Add(table, "Files", Files());
  Add(table, "What to learn", Task());
  Add(table, "The agent", Agent());
  Add(table, "Imagined data, for mbpo and offline", Rollouts());
  Add(table, "The model of mbpo", Refits());
  Add(table, "The system", SystemTable());
  Add(table, "Columns of the logs", OptionsOf(Command::kLoad));
  Add(table, "Running", {Seed(), Threads(), Json(), Quiet()});
  return table;
}

}  // namespace farstep::internal
