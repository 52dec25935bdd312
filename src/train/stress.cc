#include "train/stress.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "evaluate/errors.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kLongRunHorizons = 10;
constexpr std::size_t kShortestLongRun = 500;
constexpr std::size_t kLongestStressRun = 4'000;
constexpr double kStress = 0.5;
constexpr std::size_t kSamplesInRun = 64;
// Up to two thirds of the others may have strayed too.
constexpr double kNeighbours = 1.0 / 3;

std::vector<Window> LoggedRuns(const Task& task, std::size_t past_rows) {
  return LongRuns(task.corpus.segments, past_rows,
                  std::max(kLongRunHorizons * task.horizon, kShortestLongRun));
}

struct StressRuns {
  StressRuns(const Task& task, std::size_t past_rows)
      : windows(LoggedRuns(task, past_rows)), actions(windows.size()) {
    const std::vector<Moments>& logged = task.corpus.statistics.actions;
    for (std::size_t k = 0; k < windows.size(); ++k) {
      Window& run = windows[k];
      run.steps = std::min(run.steps, kLongestStressRun);
      actions[k].assign(run.actions, run.actions + (past_rows - 1 + run.steps) * logged.size());
      for (std::size_t i = 0; i < actions[k].size(); ++i) {
        actions[k][i] += kStress * (actions[k][i] - logged[i % logged.size()].mean());
      }
      run.actions = actions[k].data();
    }
  }

  std::vector<Window> windows;
  std::vector<std::vector<double>> actions;
};

// Evenly spaced states of each run's forecast, as [columns][runs * samples].
Doubles SamplePaths(const Ensemble& model, const std::vector<Window>& runs, std::size_t past_rows,
                    std::size_t samples, Team& team) {
  const std::size_t count = runs.size() * samples;
  Doubles paths;
  for (const double zero : model.space().Zero()) paths.resize(paths.size() + count, zero);
  Sweep(model, runs, {past_rows}, team, [&](const SweepStep& at) {
    for (std::size_t l = 0; l < at.source.windows().size(); ++l) {
      const std::size_t steps = at.source.windows()[l].steps;
      if (at.step >= steps) continue;
      const std::size_t place = (at.first_window + l) * samples + at.step * samples / steps;
      for (std::size_t c = 0; c < model.space().size(); ++c) {
        paths[c * count + place] = at.rollout.state()[c * at.source.lanes() + l];
      }
    }
  });
  return paths;
}

double Distance(const Task& task, const Doubles& a, const Doubles& b) {
  const StateSpace& space = task.corpus.space;
  const std::size_t count = a.size() / space.size();
  Doubles difference(a.size());
  space.Difference(a.data(), b.data(), difference.data(), count);
  std::vector<double> mean_squares;
  for (const StateSpace::Block& block : space.blocks()) {
    double sum = 0;
    for (std::size_t l = 0; l < count; ++l) {
      sum += std::pow(StateSpace::Distance(block, difference.data(), l, count), 2);
    }
    mean_squares.push_back(sum / static_cast<double>(count));
  }
  const double distance = RelativeError(task, mean_squares);
  return std::isnan(distance) ? std::numeric_limits<double>::infinity() : distance;
}

}  // namespace

bool BlowsUp(const Task& task, const Ensemble& ensemble, Team& team) {
  const std::size_t past_rows = ensemble.history() + 1;
  const auto diverges = [&](const std::vector<Window>& runs) {
    return std::isinf(RelativeError(task, MeanSquaredErrors(ensemble, runs, past_rows, team)));
  };
  return diverges(LoggedRuns(task, past_rows)) ||
         (!task.corpus.schema.action.empty() && diverges(StressRuns(task, past_rows).windows));
}

std::vector<double> Strays(const Task& task, const std::vector<Dynamics>& members, Team& team) {
  std::vector<double> strays(members.size());
  if (members.size() < 2) return strays;
  const StressRuns runs(task, task.history + 1);
  std::vector<Doubles> paths(members.size());
  team.For(members.size(), [&](std::size_t m, std::size_t /*worker*/) {
    paths[m] = SamplePaths(task.Assemble({members[m]}), runs.windows, task.history + 1,
                           kSamplesInRun, team);
  });
  team.For(members.size(), [&](std::size_t m, std::size_t /*worker*/) {
    std::vector<double> distances;
    for (std::size_t other = 0; other < members.size(); ++other) {
      if (other != m) distances.push_back(Distance(task, paths[m], paths[other]));
    }
    strays[m] = Quantile(distances, kNeighbours);
  });
  return strays;
}

}  // namespace farstep::internal
