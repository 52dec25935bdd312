// Simulated logs and small models for tests.
#ifndef FARSTEP_TESTS_SUPPORT_LOGS_H_
#define FARSTEP_TESTS_SUPPORT_LOGS_H_

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "farstep/data.h"
#include "farstep/model.h"
#include "train/validator.h"

namespace farstep::internal {

using Row = std::vector<double>;
// Returns the next state.
using Plant = std::function<Row(const Row& state, const Row& action, Random& random)>;

struct LogOptions {
  std::vector<std::size_t> lengths = std::vector<std::size_t>(10, 200);
  Row start;  // Zeros by default.
  double sensor_noise = 0;
  std::uint64_t seed = 0;
};

// Actions are uniform in [-1, 1].
inline Dataset Simulate(const Schema& schema, const Plant& plant, const LogOptions& options = {}) {
  Dataset data{schema};
  Random random(options.seed);
  for (const std::size_t rows : options.lengths) {
    Episode episode{.name = "log" + std::to_string(data.episodes.size()), .rows = rows};
    Row state = options.start.empty() ? Row(schema.state.size()) : options.start;
    Row action(schema.action.size());
    for (std::size_t row = 0; row < rows; ++row) {
      for (const double value : state) {
        episode.states.push_back(value + options.sensor_noise * random.Normal());
      }
      for (double& value : action) episode.actions.push_back(value = random.Uniform(-1, 1));
      // Each output is the first state times the first action.
      for (std::size_t k = 0; k < schema.output.size(); ++k) {
        episode.outputs.push_back(state[0] * action[0]);
      }
      state = plant(state, action, random);
    }
    data.episodes.push_back(episode);
  }
  return data;
}

// x' = 0.9 x + 0.5 u, at 100 Hz.
inline Dataset FirstOrderLogs(const LogOptions& options = {}) {
  return Simulate(
      {.state = {"x"}, .action = {"u"}, .step = 0.01},
      [](const Row& x, const Row& u, Random&) { return Row{0.9 * x[0] + 0.5 * u[0]}; }, options);
}

// A driven pendulum, as angle and speed.
inline Dataset PendulumLogs(const LogOptions& options = {}) {
  return Simulate(
      {.state = {"angle", "speed"}, .action = {"u"}},
      [](const Row& x, const Row& u, Random&) {
        const double speed = 0.9 * x[1] + 0.1 * (4 * u[0] - 4 * std::sin(x[0]));
        return Row{x[0] + 0.1 * (x[1] + speed) / 2, speed};
      },
      options);
}

// Two reals, an angle in degrees, a quaternion with w last, and an output.
inline Dataset MixedLogs(const LogOptions& options = {.lengths = {40, 40}}) {
  const Schema schema{.state = {"p", "qx", "qy", "qz", "qw", "yaw", "v"},
                      .action = {"a", "b"},
                      .output = {"reward"},
                      .angles = {{"yaw", true}},
                      .quaternions = {{"qw", "qx", "qy", "qz"}}};
  LogOptions started = options;
  started.start = {0.3, 0.5, 0.5, 0.5, 0.5, 150, 0.2};
  return Simulate(
      schema,
      [](Row x, const Row& u, Random& random) {
        x[0] += 0.1 * x[6];
        double square = 0;
        for (std::size_t c = 1; c < 5; ++c) square += std::pow(x[c] += 0.15 * random.Normal(), 2);
        for (std::size_t c = 1; c < 5; ++c) x[c] /= std::sqrt(square);
        x[5] = std::remainder(x[5] + 10 + 20 * u[1], 360);
        x[6] = 0.8 * x[6] + u[0];
        return x;
      },
      started);
}

inline Task WholeTask(const Dataset& data, int horizon = 1) {
  return {Corpus(data.schema, WholeEpisodes(data)), {}, horizon, 0};
}

// Members of one form with random weights.
inline Model RandomModel(const Dataset& data, const Form& form, std::size_t members = 1) {
  const Task task = WholeTask(data, 5);
  std::vector<Dynamics> drawn;
  drawn.reserve(members);
  for (std::size_t m = 0; m < members; ++m)
    drawn.push_back(Initialize({form}, task.corpus, Random(m)));
  return ToModel(task.Assemble(drawn));
}

// The first episode's window from row 0.
inline Query FirstWindow(const Dataset& data, std::size_t past_rows, std::size_t horizon) {
  const Episode& episode = data.episodes.front();
  return {1, past_rows, horizon,
          std::span(episode.states).first(past_rows * data.schema.state.size()),
          std::span(episode.actions).first((past_rows - 1 + horizon) * data.schema.action.size())};
}

template <class Error = std::invalid_argument>
auto Refuses(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_SUPPORT_LOGS_H_
