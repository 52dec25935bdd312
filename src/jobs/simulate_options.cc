#include "jobs/simulate_options.h"

namespace farstep::internal {
namespace {

using enum Option::Form;

constexpr auto kSystem = &Options::system;
constexpr auto kSimulate = &Options::simulate;

void SetParameters(Options& options, const Values& values) {
  try {
    Assign(values, options.system.parameters);
  } catch (const std::invalid_argument&) {
    throw std::invalid_argument("NAME=VALUE");
  }
}

}  // namespace

Table SystemTable() {
  Table table;
  Add(table, "The system",
      {{"parameters", "NAME=VALUE", kList, SetParameters,
        "farstep simulate list shows the systems and their parameters. Those of gym:ID go to "
        "gymnasium.make"},
       {"sample_rate", "HZ", kOne, Set(kSystem, &SystemOptions::sample_rate),
        "Rows a second (default: the system's own)"},
       {"process_noise", "SIZES", kList, Set(kSystem, &SystemOptions::process_noise),
        "Added to the state at each step; one size, or one for each state (default: the system's "
        "own)"},
       {"process_noise_shape", Choices<NoiseShape>(), kOne,
        Set(kSystem, &SystemOptions::process_noise_shape),
        "That size is a deviation or a half-width (default: uniform for statespace and cartpole)"},
       {"sensor_noise", "SIZES", kList, Set(kSystem, &SystemOptions::sensor_noise),
        "The deviation of noise on what is observed, in the states' units"},
       {"sensor_noise_share", "SHARES", kList, Set(kSystem, &SystemOptions::sensor_noise_share),
        "The same as a share of each state's range; 0.01 is 1%"},
       {"sensor_range", "RANGES", kList, Set(kSystem, &SystemOptions::sensor_range),
        "Those ranges (default: the system's own, or as measured in ten episodes)"},
       {"clean_start", "", kSwitch, Set(kSystem, &SystemOptions::clean_start),
        "No sensor noise on an episode's first state"}});
  return table;
}

Table ActionTable() {
  Table table;
  Add(table, "Actions",
      {{"controller", Choices<ActionSource>(), kOne, Set(kSimulate, &SimulateOptions::controller),
        "The system's own, with random gains, or random actions (default: own, if it has one)"},
       {"dither", "SHARE", kOne, Set(kSimulate, &SimulateOptions::dither),
        "Noise on each action, as a share of half its range (default: 0)"},
       {"late_actions", "", kSwitch, Set(kSimulate, &SimulateOptions::late_actions),
        "Log each action one row late, as Lambert et al. did"},
       {"drop_first_row", "", kSwitch, Set(kSimulate, &SimulateOptions::drop_first_row),
        "Leave out each episode's first row, as they did"}});
  return table;
}

Table LoggingTable() {
  Table table;
  Add(table, "Episodes",
      {{"episodes", "N", kOne, Set(kSimulate, &SimulateOptions::episodes),
        "How many to log (default: 10)"},
       {"steps", "N", kOne, Set(kSimulate, &SimulateOptions::steps),
        "The most steps in each (default: a built-in system's own, or 200)"},
       {"redraw", "", kSwitch, Set(kSimulate, &SimulateOptions::redraw),
        "Replace an episode in which the system's own controller fails, unless --no-redraw"}});
  Add(table, "Actions", ActionTable());
  return table;
}

Table SimulateTable() {
  Table table;
  Add(table, "Files", {Out("FILE", "Gets the CSV (default: standard output)")});
  Add(table, "The system", SystemTable());
  Add(table, "Simulation", LoggingTable());
  Add(table, "A saved policy",
      {{"policy", "FILE", kOne, Set(&Options::policy), "From train-policy; it chooses the actions"},
       {"explore", "", kSwitch, Set(&Options::explore),
        "Draw its actions at random, as it did in training"}});
  Add(table, "Running", {Seed(), Quiet()});
  return table;
}

}  // namespace farstep::internal
