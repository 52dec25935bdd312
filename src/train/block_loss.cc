#include "train/block_loss.h"

#include <algorithm>
#include <cmath>

#include "kernels/activation.h"

namespace farstep::internal {

namespace {

// A runner for Unroll that carries the filtered state from one link of a chain to the next.
struct Linker {
  void Start(const double* observation) {
    if (past == Past::kNextLink) {
      stepper.Resume(state, hidden);
    } else {
      stepper.Start(observation);
    }
  }
  void Step(const double* action) { stepper.Step(action); }
  void Correct(const double* observation) {
    stepper.Correct(observation);
    if (past == Past::kFirstLink || past == Past::kNextLink) stepper.Save(state, hidden);
  }

  Stepper& stepper;
  Past past;
  double* state;
  float* hidden;
};

}  // namespace

BlockLoss::BlockLoss(const Dynamics& dynamics, std::size_t lanes, std::size_t horizon)
    : dynamics_(&dynamics),
      lanes_(lanes),
      horizon_(horizon),
      size_(dynamics.targets() * lanes),
      source_(dynamics, lanes),
      stepper_(dynamics, lanes, dynamics.form.history + horizon, dynamics.form.history),
      adjoint_(stepper_, dynamics.form.history + horizon, dynamics.form.history),
      shares_(horizon * lanes),
      link_state_(dynamics.space.size() * lanes),
      link_hidden_(dynamics.form.hidden_state * lanes),
      errors_(horizon * size_),
      error_gradient_(size_),
      step_squares_(horizon * lanes),
      channel_squares_(size_) {
  if (!dynamics.form.gaussian) return;
  variances_.resize((horizon + 1) * size_);
  variance_slopes_.resize(horizon * size_);
  variance_gradient_.resize(size_);
  noise_gradient_.resize(NoiseModel::kRows * dynamics.space.tangent_size() * lanes);
}

FARSTEP_VECTORIZED void BlockLoss::Measure(std::size_t step, const LossWeights& weights,
                                           NoiseModel noise) {
  const Dynamics& model = *dynamics_;
  const std::size_t lanes = lanes_;
  const std::size_t channels = model.space.tangent_size();
  const std::size_t row = source_.past_rows() + step;
  double* error = &errors_[step * size_];
  model.space.Minus(source_.States(row), stepper_.state(), error, lanes);
  const double* outputs = source_.Outputs(row - 1);
  for (std::size_t i = 0; i < model.outputs * lanes; ++i) {
    error[channels * lanes + i] = outputs[i] - stepper_.outputs()[i];
  }
  for (std::size_t l = 0; l < source_.windows().size(); ++l) {
    if (step < source_.windows()[l].steps) continue;
    shares_[step * lanes + l] = 0;
    for (std::size_t i = l; i < size_; i += lanes) error[i] = 0;
  }
  for (std::size_t c = 0; c < model.targets(); ++c) {
    const double gain = weights.gains()[c];
    float* by_step = &step_squares_[step * lanes];
    float* by_channel = &channel_squares_[c * lanes];
    for (std::size_t l = 0; l < lanes; ++l) {
      const auto scaled = static_cast<float>(gain * error[c * lanes + l]);
      by_step[l] += scaled * scaled;
      by_channel[l] += scaled * scaled;
    }
  }
  if (!model.form.gaussian) return;

  float* before = &variances_[step * size_];
  float* after = before + size_;
  BoundVariance(stepper_.head() + model.variance_row() * lanes, size_, after,
                &variance_slopes_[step * size_]);
  for (std::size_t c = 0; c < channels; ++c) {
    const auto value = [&](NoiseModel::Row kind) { return noise.values[kind * channels + c]; };
    if (step == 0) {
      std::fill_n(before + c * lanes, lanes,
                  value(NoiseModel::kStart) * value(NoiseModel::kSensor));
    }
    const float retention = value(NoiseModel::kRetention);
    for (std::size_t i = c * lanes; i < (c + 1) * lanes; ++i) after[i] += retention * before[i];
  }
}

FARSTEP_VECTORIZED void BlockLoss::Differentiate(std::size_t step, const LossWeights& weights,
                                                 NoiseModel noise) {
  const Dynamics& model = *dynamics_;
  const std::size_t lanes = lanes_;
  const std::size_t channels = model.space.tangent_size();
  const auto alpha = static_cast<float>(weights.steps()[step]);
  const float* share = &shares_[step * lanes];
  float* head = adjoint_.head_gradient();
  for (std::size_t c = 0; c < model.targets(); ++c) {
    const std::size_t at = c * lanes;
    const double gain = weights.gains()[c];
    const float factor = 2 * alpha * static_cast<float>(gain);
    const double* error = &errors_[step * size_ + at];
    float* __restrict gradient = &error_gradient_[at];
    const auto scaled = [&](std::size_t l) { return static_cast<float>(gain * error[l]); };
    for (std::size_t l = 0; l < lanes; ++l) gradient[l] = factor * share[l] * scaled(l);

    if (model.form.gaussian) {
      const bool state = c < channels;
      const float sensor = state ? noise.values[NoiseModel::kSensor * channels + c] : 0;
      const float retention = state ? noise.values[NoiseModel::kRetention * channels + c] : 0;
      const float* before = &variances_[step * size_ + at];
      const float* slope = &variance_slopes_[step * size_ + at];
      float* __restrict raw = head + model.variance_row() * lanes + at;
      float* __restrict carried = &variance_gradient_[at];
      // The head's rows hold the gradient of v for a moment.
      for (std::size_t l = 0; l < lanes; ++l) {
        const float precision = 1 / (before[size_ + l] + sensor);
        gradient[l] *= precision;
        raw[l] = alpha * share[l] * precision * (1 - scaled(l) * scaled(l) * precision);
        carried[l] = retention * carried[l] + raw[l];
      }
      if (state) {
        float* __restrict of_sensor = &noise_gradient_[NoiseModel::kSensor * channels * lanes + at];
        float* __restrict of_retention = of_sensor + NoiseModel::kRetention * channels * lanes;
        float* __restrict of_start = of_sensor + NoiseModel::kStart * channels * lanes;
        for (std::size_t l = 0; l < lanes; ++l) {
          const float inherited = carried[l] * retention * before[l];
          of_retention[l] += inherited;
          of_start[l] = inherited;
          of_sensor[l] += sensor * raw[l] + (step == 0 ? inherited : 0);
        }
      }
      for (std::size_t l = 0; l < lanes; ++l) raw[l] = carried[l] * slope[l];
    } else if (const auto softness = static_cast<float>(weights.softness()[c]); softness > 0) {
      for (std::size_t l = 0; l < lanes; ++l) {
        gradient[l] /= std::sqrt(1 + softness * scaled(l) * softness * scaled(l));
      }
    }
    if (c < channels) continue;
    const auto scale = static_cast<float>(model.scaling.target_scale[c]);
    for (std::size_t l = 0; l < lanes; ++l) head[at + l] = -scale * gradient[l];
  }
  model.space.MinusAdjoint(&errors_[step * size_], error_gradient_.data(),
                           adjoint_.state_gradient(), lanes);
}

void BlockLoss::Run(const Batch& block, const LossWeights& weights, NoiseModel noise,
                    std::size_t batch_size) {
  const std::span<const Window> windows = block.windows;
  const std::size_t past_rows = block.past_rows;
  for (Floats* sums :
       {&shares_, &step_squares_, &channel_squares_, &variance_gradient_, &noise_gradient_}) {
    std::ranges::fill(*sums, 0.0F);
  }
  for (std::size_t step = 0; step < horizon_; ++step) {
    std::fill_n(&shares_[step * lanes_], windows.size(),
                1 / static_cast<float>(batch_size * dynamics_->targets()));
  }
  source_.Reset(windows, past_rows);
  const std::size_t steps = std::ranges::max(windows, {}, &Window::steps).steps;
  Linker linker{stepper_, block.past, link_state_.data(), link_hidden_.data()};
  Unroll(linker, source_, steps, [&](std::size_t step) { Measure(step, weights, noise); });

  adjoint_.Reset();
  for (std::size_t step = steps; step-- > 0;) {
    Differentiate(step, weights, noise);
    adjoint_.UndoStep();
  }
  // Outputs and variances are not scored while filtering.
  std::fill(adjoint_.head_gradient(),
            adjoint_.head_gradient() + dynamics_->step.shape().outputs * lanes_, 0.0F);
  for (std::size_t row = 1; row < past_rows; ++row) {
    adjoint_.UndoCorrection();
    adjoint_.UndoStep();
  }
}

void BlockLoss::AddRows(const Floats& rows, std::span<double> sums) const {
  for (std::size_t l = 0; l < source_.windows().size(); ++l) {
    for (std::size_t r = 0; r < sums.size(); ++r) sums[r] += rows[r * lanes_ + l];
  }
}

void BlockLoss::AddSquares(std::span<double> by_step, std::span<double> by_channel) const {
  AddRows(step_squares_, by_step);
  AddRows(channel_squares_, by_channel);
}

void BlockLoss::AddNoiseGradient(std::span<double> gradient) const {
  AddRows(noise_gradient_, gradient);
}

}  // namespace farstep::internal
