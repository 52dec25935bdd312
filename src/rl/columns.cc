#include "rl/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>

#include "data/checks.h"

namespace farstep::internal {
namespace {

constexpr double kStepTolerance = 0.01;

std::vector<std::size_t> Places(const char* role, const std::vector<std::string>& wanted,
                                const std::vector<std::string>& given, const std::string& system) {
  std::vector<std::size_t> places;
  places.reserve(wanted.size());
  for (const std::string& name : wanted) {
    places.push_back(std::ranges::find(given, name) - given.begin());
  }
  const auto missing = static_cast<std::size_t>(std::ranges::count(places, given.size()));
  if (wanted.size() != given.size() || (missing > 0 && missing < wanted.size())) {
    throw std::invalid_argument(fmt::format(
        "The policy's {0} columns are [{1}], but those of \"{2}\" are [{3}]. Choose the system "
        "that the policy or its logs came from.",
        role, ListNames(wanted), system, ListNames(given)));
  }
  if (missing > 0) std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace

ColumnMatch MatchColumns(const Schema& policy, const SystemInfo& system) {
  const Schema& given = system.schema;
  ColumnMatch match;
  match.states = Places("state", policy.state, given.state, system.name);
  match.actions = Places("action", policy.action, given.action, system.name);
  if (given.step && policy.step && std::abs(*given.step / *policy.step - 1) > kStepTolerance) {
    throw std::invalid_argument(
        fmt::format("The policy is for {0:.6g} Hz, but \"{1}\" runs at {2:.6g} Hz. Give "
                    "sample_rate = {0:.6g}, or train a policy at that rate.",
                    1 / *policy.step, system.name, 1 / *given.step));
  }
  return match;
}

}  // namespace farstep::internal
