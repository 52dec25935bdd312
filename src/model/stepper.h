// The one batched step and correction of a member.
#ifndef FARSTEP_MODEL_STEPPER_H_
#define FARSTEP_MODEL_STEPPER_H_

#include <cstddef>

#include "kernels/buffer.h"
#include "model/dynamics.h"
#include "nn/forward.h"

namespace farstep::internal {

// The state and scratch memory for `lanes` rollouts, which is 1 or a multiple of kVector. Arrays
// are [rows][lanes] in the user's units. Only the constructor allocates.
class Stepper {
 public:
  // A tape for that many steps and corrections lets Adjoint go back through them.
  Stepper(const Dynamics& dynamics, std::size_t lanes, std::size_t taped_steps = 0,
          std::size_t taped_corrections = 0);

  void Start(const double* observation);
  void Step(const double* action);
  void Correct(const double* observation);

  // Copy s and z out, and start from such a copy with the filter's gain settled.
  void Save(double* state_copy, float* hidden_copy);
  void Resume(const double* state_copy, const float* hidden_copy);
  // Starts every lane from the s and z of a stepper with one lane and no tape.
  void Branch(const Stepper& one);

  double* state() { return &states_[frame_ * state_size_]; }
  // From the last step. The head is valid until the next one.
  [[nodiscard]] const double* outputs() const { return outputs_.data(); }
  [[nodiscard]] const float* head() const { return head_; }

 private:
  friend class Adjoint;

  float* hidden() { return hidden_.data() + frame_ * hidden_size_; }
  double* change() { return &changes_[frame_ * change_size_]; }
  void WriteStateInputs(float* inputs);
  // Moves to the next frame, with s = from ⊞ change() and z += rate * hidden_change.
  void Advance(const double* from, const float* hidden_change, const double* rate);
  // The weight of the corrector's second copy of e, in the correction of that number.
  [[nodiscard]] float Fade(std::size_t correction) const;

  const Dynamics* dynamics_;
  std::size_t lanes_;
  // Of one frame of the tape. They are 0 for what need not be taped, which then changes in place.
  std::size_t state_size_;
  std::size_t change_size_;
  std::size_t hidden_size_;
  std::size_t frame_ = 0;
  std::size_t steps_ = 0;
  std::size_t corrections_ = 0;
  std::size_t earlier_corrections_ = 0;
  Doubles states_;
  Doubles changes_;
  Doubles innovations_;
  Floats hidden_;
  Doubles origin_;
  Doubles outputs_;
  ForwardPass step_;
  ForwardPass corrector_;
  const float* head_ = nullptr;
};

// 1 / scale, or 0 for a scale of 0.
inline double Inverse(double scale) { return scale > 0 ? 1 / scale : 0; }

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_STEPPER_H_
