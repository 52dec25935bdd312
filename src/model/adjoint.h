// The stepper's adjoint: gradients through a whole chain of steps and corrections.
#ifndef FARSTEP_MODEL_ADJOINT_H_
#define FARSTEP_MODEL_ADJOINT_H_

#include <cstddef>

#include "kernels/buffer.h"
#include "model/stepper.h"
#include "nn/backward.h"

namespace farstep::internal {

// Undoes a taped Stepper's calls in reverse order. The weight gradients gather in the two passes.
class Adjoint {
 public:
  // `stepper` must outlive this and stay in place.
  Adjoint(Stepper& stepper, std::size_t taped_steps, std::size_t taped_corrections);

  // Starts from the stepper's last frame, with zero gradients.
  void Reset();

  // With respect to the current frame's s, by channel. A loss adds to it.
  float* state_gradient() { return state_gradient_.data(); }
  // With respect to the step's head. A loss writes the rows of the outputs and the variances.
  float* head_gradient() { return step_.output_gradient(); }

  void UndoStep();
  void UndoCorrection();

  [[nodiscard]] const BackwardPass& step() const { return step_; }
  [[nodiscard]] const BackwardPass& corrector() const { return corrector_; }

 private:
  void UndoAdvance(float* hidden_change_gradient, const double* rate);
  void UndoStateInputs(const float* input_gradient);

  Stepper* stepper_;
  BackwardPass step_;
  BackwardPass corrector_;
  Floats state_gradient_;
  Floats change_gradient_;
  Floats hidden_gradient_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_ADJOINT_H_
