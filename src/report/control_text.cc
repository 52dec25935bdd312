#include "report/control_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/text.h"

namespace farstep {
namespace internal {
namespace {

std::string Milliseconds(double seconds) { return Figure(1e3 * seconds) + " ms"; }

std::string DescribeLearning(const Learning& learning) {
  return fmt::format("Learned from {} and {} of its own{}{}.",
                     Count(learning.random_episodes, "random episode"),
                     learning.logs.episodes.size() - learning.random_episodes,
                     learning.reached_stop_return ? ", when it reached the return to stop at" : "",
                     learning.resumed_episodes > 0
                         ? fmt::format("; {} came from the checkpoint", learning.resumed_episodes)
                         : "");
}

std::string DescribePlanner(const ControlResult& result) {
  const ControllerOptions& options = result.controller;
  return fmt::format("Planner: {}, {} of {} and {} over {}, with {}.", Name(options.planner),
                     Count(*options.iterations, "iteration"), Count(*options.samples, "sample"),
                     Count(*options.particles, "particle"),
                     Steps(*options.horizon, result.logs.schema.step),
                     result.model ? "the model" : "the true equations");
}

}  // namespace

Latency LatencyOf(const ControlResult& result) {
  std::vector<double> sorted = result.latencies;
  std::ranges::sort(sorted);
  const auto at = [&](double share) {
    return sorted.at(static_cast<std::size_t>(std::ceil(share * sorted.size())) - 1);
  };
  return {at(0.5), at(0.99), at(1)};
}

double MeanReturn(const ControlResult& result) {
  const std::vector<double> returns = Returns(result.logs);
  return returns.empty() ? std::nan("")
                         : std::accumulate(returns.begin(), returns.end(), 0.0) / returns.size();
}

std::vector<std::string> ControlFindings(const ControlResult& result) {
  std::vector<std::string> lines;
  if (const std::vector<double> returns = Returns(result.logs); !returns.empty()) {
    const auto [lowest, highest] = std::ranges::minmax(returns);
    const std::string spread = fmt::format(", the mean of {} episodes from {:.4g} to {:.4g}",
                                           returns.size(), lowest, highest);
    lines.push_back(fmt::format("Return on {}: {:.4g}{}.", result.system, MeanReturn(result),
                                returns.size() > 1 ? spread : ""));
  }
  std::vector<std::string> errors;
  for (const auto& [name, error] : result.errors) errors.push_back(name + " " + Figure(error));
  if (!errors.empty()) lines.push_back(fmt::format("RMS error: {}.", fmt::join(errors, ", ")));
  const Latency latency = LatencyOf(result);
  lines.push_back(fmt::format("Latency: median {}, 99th percentile {}, worst {}.",
                              Milliseconds(latency.median), Milliseconds(latency.p99),
                              Milliseconds(latency.worst)));
  const std::optional<double> deadline = result.controller.deadline;
  if (const auto limit = deadline ? deadline : result.logs.schema.step) {
    lines.push_back(fmt::format("Missed deadlines: {} of {}, at {}{}.", result.missed_deadlines,
                                result.latencies.size(), Milliseconds(*limit),
                                deadline ? "" : " between rows"));
  }
  lines.push_back(DescribePlanner(result));
  if (result.learning) lines.push_back(DescribeLearning(*result.learning));
  return lines;
}

std::vector<std::string> ControlWarnings(const ControlResult& result) {
  std::vector<std::string> lines;
  const auto steps = [&](std::size_t count) {
    return fmt::format("{} of {}", count, Count(result.latencies.size(), "step"));
  };
  if (const auto ended = std::ranges::count(result.logs.episodes, Episode::Ending::kTerminated,
                                            &Episode::ending)) {
    lines.push_back(fmt::format("The system ended {} of {} early.", ended,
                                Count(result.logs.episodes.size(), "episode")));
  }
  if (result.fallbacks > 0) {
    lines.push_back(fmt::format("No plan was finite in {}, which took the fallback action.",
                                steps(result.fallbacks)));
  }
  if (result.cut_short > 0) {
    lines.push_back(fmt::format("The deadline cut planning short in {}.", steps(result.cut_short)));
  }
  for (const auto& [name, count] : result.outside) {
    lines.push_back(
        fmt::format("The plan took \"{}\" outside the training data in {}.", name, steps(count)));
  }
  return lines;
}

}  // namespace internal

std::string ControlText(const ControlResult& result) {
  return internal::Printable(fmt::format("{}\n{}",
                                         fmt::join(internal::ControlFindings(result), "\n"),
                                         internal::NoteLines(internal::ControlWarnings(result))));
}

}  // namespace farstep
