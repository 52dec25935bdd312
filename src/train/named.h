// The models of Lambert et al. (2022), trained as specified.
#ifndef FARSTEP_TRAIN_NAMED_H_
#define FARSTEP_TRAIN_NAMED_H_

#include "base/monitor.h"
#include "base/team.h"
#include "farstep/fit.h"
#include "train/selection.h"
#include "train/validator.h"

namespace farstep::internal {

// The least-squares baseline, LIN, with the integrals and invariant states of `structure`.
[[nodiscard]] Ensemble FitLin(const Task& task, std::size_t fold = 0, const Recipe& structure = {});

// `options.model` is set. Training uses the first fold, for all of its epochs.
[[nodiscard]] Selection FitNamed(const Task& task, const FitOptions& options, Team& team,
                                 Monitor& monitor);

// The model alone, trained on every row of `data` as the papers do, and so without bands.
[[nodiscard]] Model TrainNamed(const Dataset& data, const FitOptions& options, Monitor& monitor);

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_NAMED_H_
