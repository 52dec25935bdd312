#include "report/control_text.h"
#include "report/json.h"

namespace farstep {
namespace {

using internal::Json;

Json PlannerJson(const ControllerOptions& options) {
  return {{"planner", Name(options.planner)},
          {"horizon", *options.horizon},
          {"knots", *options.knots},
          {"samples", *options.samples},
          {"iterations", *options.iterations},
          {"particles", *options.particles},
          {"caution", *options.caution},
          {"delay", options.delay},
          {"deadline", options.deadline ? Json(*options.deadline) : Json()},
          {"seed", options.seed}};
}

Json LearningJson(const Learning& learning) {
  return {{"episodes", learning.logs.episodes.size()},
          {"random_episodes", learning.random_episodes},
          {"resumed_episodes", learning.resumed_episodes},
          {"reached_stop_return", learning.reached_stop_return},
          {"returns", Returns(learning.logs)}};
}

}  // namespace

std::string ControlJson(const ControlResult& result) {
  const auto [median, p99, worst] = internal::LatencyOf(result);
  const Json summary = {{"system", result.system},
                        {"model", result.model ? Json(result.model->description()) : Json()},
                        {"mean_return", internal::MeanReturn(result)},
                        {"returns", Returns(result.logs)},
                        {"rms_error", result.errors},
                        {"steps", result.latencies.size()},
                        {"latency_seconds", {{"median", median}, {"p99", p99}, {"worst", worst}}},
                        {"missed_deadlines", result.missed_deadlines},
                        {"cut_short", result.cut_short},
                        {"fallbacks", result.fallbacks},
                        {"outside", result.outside},
                        {"controller", PlannerJson(result.controller)},
                        {"learning", result.learning ? LearningJson(*result.learning) : Json()},
                        {"warnings", internal::ControlWarnings(result)},
                        {"seconds", result.seconds}};
  return internal::Dump(summary, 2) + '\n';
}

}  // namespace farstep
