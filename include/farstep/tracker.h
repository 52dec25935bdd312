// Running a model row by row, as in a control loop.
#ifndef FARSTEP_TRACKER_H_
#define FARSTEP_TRACKER_H_

#include <memory>
#include <span>

#include "farstep/model.h"

namespace farstep {

// Holds the model's estimate of the state, hidden part included. Observe and Step allocate
// nothing and take no lock. A tracker belongs to one thread.
class Tracker {
 public:
  explicit Tracker(const Model& model);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  // Forgets all rows seen.
  void Reset();
  // Corrects the estimate with the state measured now. Call it at most once between steps.
  void Observe(std::span<const double> state);
  // Moves the estimate one row ahead. Steps with no Observe between them are a forecast.
  void Step(std::span<const double> action);

  [[nodiscard]] std::span<const double> state() const;
  // The outputs under the last step's action.
  [[nodiscard]] std::span<const double> outputs() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace farstep

#endif  // FARSTEP_TRACKER_H_
