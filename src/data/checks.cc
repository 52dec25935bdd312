#include "data/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "data/state_space.h"

namespace farstep::internal {
namespace {

// Real clocks drift and jitter; a model is for the nominal rate.
constexpr double kStepTolerance = 0.02;
// Squares and float32 scales of anything larger would overflow.
constexpr double kLargestValue = 1e30;

std::string Describe(const Episode& episode) {
  return fmt::format("Episode \"{}\"{}", episode.name,
                     episode.source.empty() ? "" : " (" + episode.source + ")");
}

void CheckValues(const Episode& episode, const std::vector<double>& values,
                 const std::vector<std::string>& names, std::size_t rows) {
  if (values.size() != episode.rows * names.size()) {
    throw std::invalid_argument(fmt::format(
        "{} has an array of {} values. Give {} rows of {} columns ({}).", Describe(episode),
        values.size(), episode.rows, names.size(), ListNames(names)));
  }
  for (std::size_t i = 0; i < rows * names.size(); ++i) {
    if (std::abs(values[i]) <= kLargestValue) continue;
    throw std::invalid_argument(fmt::format(
        "{}, row {}, column \"{}\" holds {}. Give a number below {:g} in size, or end the episode "
        "before that row.",
        Describe(episode), i / names.size(), names[i % names.size()], values[i], kLargestValue));
  }
}

void CheckQuaternions(const Episode& episode, const StateSpace& space, std::size_t rows) {
  for (const StateSpace::Block& block : space.blocks()) {
    for (std::size_t row = 0; block.size() > 1 && row < rows; ++row) {
      double square = 0;
      for (const std::size_t c : block.columns) {
        square += std::pow(episode.states[row * space.size() + c], 2);
      }
      if (square > 0.25 && square < 4) continue;
      throw std::invalid_argument(fmt::format(
          "{}, row {}: the quaternion {} has norm {:.3g} and not 1. Check those columns, or "
          "remove the row.",
          Describe(episode), row, block.name, std::sqrt(square)));
    }
  }
}

}  // namespace

std::string ListNames(const std::vector<std::string>& names) {
  constexpr std::size_t kMostShown = 6;
  std::string list;
  for (std::size_t k = 0; k < std::min(names.size(), kMostShown); ++k) {
    list += fmt::format("{}\"{}\"", k > 0 ? ", " : "", names[k]);
  }
  if (names.size() > kMostShown) list += fmt::format(" and {} more", names.size() - kMostShown);
  return list;
}

void CheckDataset(const Dataset& data, std::size_t known_rows, bool outputs) {
  const Schema& schema = data.schema;
  if (schema.state.empty() || data.episodes.empty()) {
    throw std::invalid_argument("The data need at least one state column and one episode.");
  }
  for (const std::string& name : schema.disturbance) {
    if (std::ranges::count(schema.action, name) > 0) continue;
    throw std::invalid_argument(fmt::format(
        "The disturbance \"{}\" is not among the actions. List it with them too.", name));
  }
  std::set<std::string> seen;
  for (const auto* names : {&schema.state, &schema.action, &schema.output}) {
    for (const std::string& name : *names) {
      if (seen.insert(name).second) continue;
      throw std::invalid_argument(
          fmt::format("The column \"{}\" is named twice. Give each column one role.", name));
    }
  }
  const StateSpace space(schema);
  for (const Episode& episode : data.episodes) {
    if (episode.rows == 0) throw std::invalid_argument(Describe(episode) + " is empty. Remove it.");
    const std::size_t known = std::min(known_rows, episode.rows);
    CheckValues(episode, episode.states, schema.state, known);
    CheckValues(episode, episode.actions, schema.action, episode.rows - 1);
    CheckValues(episode, episode.outputs, schema.output, outputs ? known - 1 : 0);
    CheckQuaternions(episode, space, known);
  }
}

const Dataset& MatchSchema(const Dataset& data, const Schema& schema,
                           std::optional<Dataset>& copy) {
  const Schema& given = data.schema;
  if (given.step && schema.step && std::abs(*given.step / *schema.step - 1) > kStepTolerance) {
    throw std::invalid_argument(fmt::format(
        "The logs are sampled at {:.6g} Hz, but the model is for {:.6g} Hz. Resample them with "
        "step = {:.6g}, or fit a model at their rate.",
        1 / *given.step, 1 / *schema.step, *schema.step));
  }
  if (given.state == schema.state && given.action == schema.action &&
      given.output == schema.output && given.quaternions == schema.quaternions) {
    return data;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  CheckDataset(data, 1);
  copy = Dataset{schema, data.episodes, data.notes};
  const auto rearrange = [&](const char* role, auto names, auto values) {
    const std::vector<std::string>& have = given.*names;
    std::vector<std::size_t> places;
    for (const std::string& name : schema.*names) {
      places.push_back(std::ranges::find(have, name) - have.begin());
      if (places.back() < have.size()) continue;
      throw std::invalid_argument(fmt::format(
          "The model needs the {0} column \"{1}\", but the logs' {0} columns are [{2}]. Load that "
          "column too.",
          role, name, ListNames(have)));
    }
    for (Episode& episode : copy->episodes) {
      std::vector<double> picked;
      picked.reserve(episode.rows * places.size());
      for (std::size_t row = 0; row < episode.rows; ++row) {
        for (const std::size_t c : places)
          picked.push_back((episode.*values)[row * have.size() + c]);
      }
      episode.*values = std::move(picked);
    }
  };
  rearrange("state", &Schema::state, &Episode::states);
  rearrange("action", &Schema::action, &Episode::actions);
  rearrange("output", &Schema::output, &Episode::outputs);
  return *copy;
}

}  // namespace farstep::internal
