// What a control step plans for.
#ifndef FARSTEP_CONTROL_PROBLEM_H_
#define FARSTEP_CONTROL_PROBLEM_H_

#include <memory>
#include <utility>
#include <vector>

#include "base/random.h"
#include "control/knots.h"
#include "control/novelty.h"
#include "control/predictor.h"
#include "control/settings.h"
#include "control/targets.h"
#include "farstep/controller.h"

namespace farstep::internal {

struct Problem {
  // `model` is null for true equations.
  Problem(Settings given, std::unique_ptr<Predictor> made, const Ensemble* model, Cost extra)
      : settings(std::move(given)),
        predictor(std::move(made)),
        cost(std::move(extra)),
        targets(settings),
        novelty(settings.schema, model),
        knots(settings),
        inputs(settings.steps() * settings.schema.action.size()),
        before(settings.actuators.size()) {}

  Settings settings;
  std::unique_ptr<Predictor> predictor;
  Cost cost;
  Targets targets;
  Novelty novelty;
  Knots knots;
  // [steps][actions]. Forecasts read the disturbances, and in the first rows the commands in
  // flight.
  std::vector<double> inputs;
  std::vector<double> before;  // By actuator: the action just before the plan's first.
  Random random{0};            // Of this control step.
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_PROBLEM_H_
