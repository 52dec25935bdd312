#include "train/work.h"

#include <cmath>

namespace farstep::internal {

double UpdateWork(const Recipe& recipe, const Schema& schema) {
  // Nanoseconds, fitted to timings over many shapes.
  constexpr double kMultiplyAdd = 0.007;
  constexpr double kUnit = 0.3;
  constexpr double kColumn = 1.2;
  constexpr double kAngle = 8;
  constexpr double kQuaternion = 30;
  constexpr double kBlockStep = 220;
  constexpr double kSoapCube = 0.05;
  constexpr double kUpdate = 3'000;

  const Dynamics member(schema, recipe.form);
  const double step_overhead = kColumn * (member.targets() + member.actions) +
                               kAngle * schema.angles.size() +
                               kQuaternion * schema.quaternions.size();
  double work = kUpdate;
  const auto add = [&](const Network& network, std::size_t evaluations) {
    double sample = step_overhead;
    for (const Layer& layer : network.layers()) {
      const auto in = static_cast<double>(layer.inputs);
      const auto out = static_cast<double>(Padded(layer.outputs));
      sample += kMultiplyAdd * in * (2.0 * layer.outputs + out) + kUnit * out;
      work += recipe.training.optimizer == Optimizer::kSoap
                  ? kSoapCube * (std::pow(in, 3) + std::pow(out, 3)) / 2 + 2 * in * out
                  : 0.2 * in * out;
    }
    const std::size_t batch = recipe.training.batch_size;
    work += static_cast<double>(evaluations) *
            (sample * Padded(batch) + kBlockStep * CeilDivide(batch, 2 * kVector));
  };
  constexpr std::size_t kStages = 20;
  std::size_t steps = 0;
  for (std::size_t k = 0; k < kStages; ++k)
    steps += UnrollSteps(recipe.training, (k + 0.5) / kStages);
  // The tape of a very long unroll does not fit in the cache.
  if (recipe.training.loss.horizon > kVeryLongUnroll) steps += steps / 3;
  add(member.step, recipe.form.history + steps / kStages);
  if (recipe.form.history > 0) add(member.corrector, recipe.form.history);
  return work * 1e-9;
}

}  // namespace farstep::internal
