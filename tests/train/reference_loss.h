// The loss as its documentation states it, one window at a time in float64. It shares no
// arithmetic with the library: rotations come from Eigen.
#ifndef FARSTEP_TESTS_TRAIN_REFERENCE_LOSS_H_
#define FARSTEP_TESTS_TRAIN_REFERENCE_LOSS_H_

#include <span>
#include <vector>

#include "data/windows.h"
#include "model/dynamics.h"
#include "train/loss_weights.h"

namespace farstep::internal {

// `parameters` are the step's weights, the corrector's, and the logarithms of the noise model.
double ReferenceLoss(const Dynamics& shape, const std::vector<double>& parameters,
                     std::span<const Window> windows, std::size_t past_rows,
                     const LossWeights& weights);

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_TRAIN_REFERENCE_LOSS_H_
