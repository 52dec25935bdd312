// One way to run a surrogate or a fitted model.
#ifndef FARSTEP_DIAGNOSE_FORECASTER_H_
#define FARSTEP_DIAGNOSE_FORECASTER_H_

#include <cstddef>
#include <functional>
#include <span>

#include "diagnose/surrogate.h"
#include "model/ensemble.h"

namespace farstep::internal {

// What it was made from must outlive it.
struct Forecaster {
  explicit Forecaster(const Surrogate& surrogate);
  explicit Forecaster(const Ensemble& model);

  std::size_t past;  // The rows that it needs before the current one.
  std::function<Paths(std::span<const Window> windows, std::size_t steps)> run;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DIAGNOSE_FORECASTER_H_
