#include "diagnosis/logging.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "farstep/load.h"

namespace farstep::bench {
namespace {

using internal::Random;
using Heading = Conditions::Heading;
using Policy = Conditions::Policy;
using Action = std::array<double, 2>;
// The plant's states, and last the hidden mode's two.
using State = std::array<double, 5>;

constexpr std::size_t kWarmUp = 30;
constexpr std::size_t kLongestShift = 10;
constexpr double kActionMemory = 0.85;
constexpr double kTurn = 2 * std::numbers::pi;

State Step(const Plant& plant, const Conditions& conditions, State x, Action u) {
  const std::size_t d = plant.driven;
  const auto slope = [&](const State& at) {
    State result{};
    plant.slope(at.data(), u[1], result.data());
    const double offset = at[d] - plant.rest[d];
    result[d] += plant.gain * u[0] + conditions.negative_damping * offset -
                 conditions.hidden_coupling * at[4];
    result[3] = 0.3 * at[4];
    result[4] = 0.3 * (offset - at[3]) - 0.1 * at[4];
    return result;
  };
  const double dt = 1.0 / conditions.rate;
  State middle = slope(x);
  for (std::size_t i = 0; i < x.size(); ++i) middle[i] = x[i] + dt / 2 * middle[i];
  const State change = slope(middle);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += dt * change[i];
  return x;
}

std::vector<Action> Commands(const Conditions& conditions, std::size_t rows, Random& random) {
  const double memory = std::pow(kActionMemory, 1.0 / conditions.rate);
  std::vector<Action> commands;
  Action u{};
  while (commands.size() < rows) {
    for (double& value : u)
      value = memory * value +
              0.5 * conditions.amplitude * std::sqrt(1 - memory * memory) * random.Normal();
    Action& command = commands.emplace_back(u);
    if (conditions.policy == Policy::kConstant) command[1] = 0.2;
    if (conditions.policy == Policy::kCollinear) command[1] = 0.7 * u[0];
    if (conditions.policy == Policy::kFeedback) command[0] = 0;
  }
  return commands;
}

void LogHeading(Heading kind, double heading, double lean, Random& random, Vector& states) {
  if (kind == Heading::kAngle)
    states.push_back(std::remainder(heading + 0.01 * random.Normal(), kTurn));
  if (kind != Heading::kQuaternion) return;
  const double c = std::cos(heading / 2);
  const double s = std::sin(heading / 2);
  // Many loggers keep w positive.
  for (const double value :
       {c * std::cos(lean), c * std::sin(lean), s * std::sin(lean), s * std::cos(lean)}) {
    states.push_back(std::copysign(1.0, c) * value + 0.002 * random.Normal());
  }
}

// Follows a tiny error through a step, and returns the logarithm of its growth.
double Follow(const State& next, const State& nudged_next, State& error) {
  constexpr double kSize = 1e-7;
  double square = 0;
  for (std::size_t i = 0; i < error.size(); ++i)
    square += std::pow(error[i] = nudged_next[i] - next[i], 2);
  for (double& value : error) value *= kSize / std::sqrt(square);
  return std::log(std::sqrt(square) / kSize);
}

Episode Run(const Plant& plant, const Conditions& conditions, double gain, Random& random,
            double& log_growth) {
  Episode episode{.rows = conditions.rows * conditions.rate};
  const std::size_t first = kWarmUp * conditions.rate;
  const std::vector<Action> commands =
      Commands(conditions, first + episode.rows + kLongestShift + 1, random);
  const double feedback =
      conditions.negative_damping + (conditions.policy == Policy::kFeedback ? 0.05 : 0);
  const double kick = conditions.process_factor * plant.process_noise / std::sqrt(conditions.rate);
  State x{};
  std::ranges::copy(plant.rest, x.begin());
  State error{1e-7};
  double heading = random.Uniform(0, kTurn);
  Vector y(plant.rest.size());
  for (std::size_t row = kLongestShift; row < first + episode.rows; ++row) {
    for (std::size_t i = 0; i < y.size(); ++i)
      y[i] = x[i] + conditions.sensor_noise * plant.spread[i] * random.Normal();
    const double correction = -feedback * (y[plant.driven] - plant.rest[plant.driven]) / plant.gain;
    const double swing = (x[0] - plant.rest[0]) / plant.spread[0];
    if (row >= first) {
      if (random.Below(200) == 0) {
        const std::size_t i = random.Below(y.size());
        y[i] += std::copysign(conditions.outlier_size * plant.spread[i], random.Normal());
      }
      episode.states.insert(episode.states.end(), y.begin(), y.end());
      LogHeading(conditions.heading, heading, 0.1 * swing, random, episode.states);
      episode.actions.insert(episode.actions.end(),
                             {commands[row][0] + correction, commands[row][1]});
    }
    Action u{};
    for (std::size_t k = 0; k < u.size(); ++k) {
      const double source = static_cast<double>(row) - conditions.shifts[k];
      const auto whole = static_cast<std::size_t>(source);
      u[k] = std::lerp(commands[whole][k], commands[whole + 1][k],
                       source - static_cast<double>(whole));
    }
    u[0] = gain * u[0] + correction;
    State nudged = x;
    for (std::size_t i = 0; i < x.size(); ++i) nudged[i] += error[i];
    x = Step(plant, conditions, x, u);
    if (conditions.negative_damping > 0) {
      const double gained = Follow(x, Step(plant, conditions, nudged, u), error);
      if (row >= first) log_growth += gained;
    }
    for (std::size_t i = 0; i < y.size(); ++i) x[i] += kick * plant.spread[i] * random.Normal();
    heading += 0.03 + 0.05 * swing;
  }
  return episode;
}

// Through the loader, with a jump in time or a blank cell on one row in 300.
Dataset Reload(const Dataset& data, bool gaps, Random& random) {
  const Schema& schema = data.schema;
  std::vector<Episode> episodes = data.episodes;
  std::vector<Vector> times(episodes.size());
  std::vector<NamedColumns> tables;
  for (Episode& episode : episodes) {
    Vector& time = times[tables.size()];
    for (std::size_t row = 0, tick = 0; row < episode.rows; ++row, ++tick) {
      const bool hit = random.Below(300) == 0;
      if (hit && gaps) tick += 20;
      if (hit && !gaps) episode.states[row * schema.state.size()] = std::nan("");
      time.push_back(0.05 * static_cast<double>(tick));
    }
    NamedColumns& table = tables.emplace_back(NamedColumns{episode.name, {{"time", time}}});
    const auto add = [&](const std::vector<std::string>& names, const Vector& values) {
      for (std::size_t c = 0; c < names.size(); ++c)
        table.columns.push_back({names[c], std::span(values).subspan(c), names.size()});
    };
    add(schema.state, episode.states);
    add(schema.action, episode.actions);
  }
  return LoadColumns(tables, {.state = schema.state, .action = schema.action});
}

}  // namespace

Logs Record(const Plant& plant, const Conditions& conditions, Random random) {
  Dataset data{{.action = {"u0", "u1"}}};
  const std::size_t odd_log = random.Below(conditions.logs);
  double log_growth = 0;
  for (std::size_t k = 0; k < conditions.logs; ++k) {
    data.episodes.push_back(
        Run(plant, conditions, k == odd_log ? conditions.odd_gain : 1, random, log_growth));
    data.episodes.back().name = fmt::format("log{}", k);
  }
  // The names give nothing away.
  while (data.schema.state.size() * data.episodes[0].rows < data.episodes[0].states.size()) {
    data.schema.state.push_back(fmt::format("s{}", data.schema.state.size()));
  }
  using Damage = Conditions::Damage;
  if (conditions.damage == Damage::kCopy) {
    data.episodes.push_back(data.episodes[odd_log]);
    data.episodes.back().name = "again";
  } else if (conditions.damage != Damage::kNone) {
    data = Reload(data, conditions.damage == Damage::kGaps, random);
  }
  return {std::move(data),
          std::exp(log_growth * kHorizon / static_cast<double>(conditions.logs * conditions.rows))};
}

}  // namespace farstep::bench
