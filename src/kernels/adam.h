// Adam's arithmetic (Kingma and Ba, 2015), with decoupled weight decay.
#ifndef FARSTEP_KERNELS_ADAM_H_
#define FARSTEP_KERNELS_ADAM_H_

#include <cstddef>

namespace farstep::internal {

// The constants of one update, with the bias corrections folded in.
struct AdamStep {
  float rate;
  float beta1;
  float beta2;
  float epsilon;
  float keep;  // The share of each weight that survives decay.
};

// `update` counts from 1.
[[nodiscard]] AdamStep MakeAdamStep(std::size_t update, double rate, double decay, double beta1,
                                    double beta2);

// Updates the two moments and the weights in place. `count` is a multiple of kVector.
void ApplyAdam(const AdamStep& step, const float* gradient, std::size_t count, float* mean,
               float* square, float* weights);

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_ADAM_H_
