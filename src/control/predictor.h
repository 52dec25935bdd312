// What a controller plans with: a learned model, or a system's true equations.
#ifndef FARSTEP_CONTROL_PREDICTOR_H_
#define FARSTEP_CONTROL_PREDICTOR_H_

#include <cstddef>
#include <memory>
#include <span>

#include "base/random.h"
#include "control/settings.h"
#include "farstep/system.h"
#include "model/ensemble.h"

namespace farstep::internal {

// A runner for RunFree: each particle's forecast of a block of plans, as [columns][lanes].
class Particles {
 public:
  virtual ~Particles() = default;

  // From the predictor's estimate. All lanes meet the same process noise, so that luck does not
  // decide between plans.
  virtual void Start(Random noise) = 0;
  virtual void Step(const double* actions) = 0;

  virtual const double* states(std::size_t particle) = 0;
  virtual const double* outputs(std::size_t particle) = 0;
};

class Predictor {
 public:
  virtual ~Predictor() = default;

  // These three keep the estimate of the state.
  virtual void Start(std::span<const double> observation) = 0;
  virtual void Step(std::span<const double> action) = 0;
  virtual void Correct(std::span<const double> observation) = 0;

  // The predictor must outlive them.
  [[nodiscard]] virtual std::unique_ptr<Particles> MakeParticles(std::size_t lanes) const = 0;
};

[[nodiscard]] std::unique_ptr<Predictor> MakePredictor(const Ensemble& model,
                                                       const Settings& settings);
// Its estimate is the last observation.
[[nodiscard]] std::unique_ptr<Predictor> MakePredictor(const System& system);

// Throws std::invalid_argument if they are not known.
const Equations& EquationsOf(const System& system);

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_PREDICTOR_H_
