#include "train/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/statistics.h"

namespace farstep::internal {
namespace {

// With fewer samples in an update, moving the weights between cores costs more than sharing saves.
constexpr std::size_t kLeastSharedSamples = 128;
constexpr double kWarmUpShare = 0.03;
constexpr double kLeastWarmUpUpdates = 20;
constexpr double kClipMultiple = 2;
constexpr double kAveragingRate = 0.05;

// Blocks sum their own gradients over several steps, so their size shapes the rounding and must
// not depend on the threads. A single step is summed in the order of the batch whatever its size.
std::size_t Lanes(std::size_t batch_size, std::size_t steps, std::size_t threads) {
  const std::size_t blocks = steps == 1 ? threads : 2;
  const std::size_t least = steps == 1 ? kVector : std::min(Padded(batch_size), 2 * kVector);
  return std::clamp(Padded(CeilDivide(batch_size, blocks)), least, 4 * kVector);
}

// What the errors are measured against at first. For one step these are the standardised targets
// of Lambert et al.; for more, it is the change over that many steps.
std::vector<double> ErrorScales(const Dynamics& dynamics, const Segments& segments,
                                std::size_t horizon, bool scaled) {
  std::vector<double> scales = dynamics.scaling.target_scale;
  if (horizon == 1 || dynamics.form.gaussian || !dynamics.form.delta || !scaled) return scales;
  const std::vector<Moments> changes = Changes(dynamics.space, segments, horizon);
  for (std::size_t c = 0; c < changes.size(); ++c) {
    if (scales[c] > 0) scales[c] = std::max(scales[c], changes[c].deviation());
  }
  return scales;
}

}  // namespace

std::size_t UnrollSteps(const TrainOptions& options, double progress) {
  const std::size_t horizon = options.loss.horizon;
  if (!options.anneal || options.loss.weights != Weights::kUniform) return horizon;
  // A very long unroll is so dear that most of the learning has to be done on shorter ones.
  const double grown = progress / (horizon > kVeryLongUnroll ? 0.8 : 0.2);
  return grown >= 1 ? horizon : static_cast<std::size_t>(std::pow(horizon, 0.3 + 0.7 * grown));
}

Trainer::Trainer(Dynamics& dynamics, const Segments& segments, const std::vector<double>& spreads,
                 const TrainOptions& options, Random random, std::size_t threads)
    : dynamics_(&dynamics),
      options_(options),
      batches_(
          {segments, dynamics.form.history + 1, options.loss.horizon, /*cut_short=*/options.anneal},
          options.batch_size, dynamics.form.history, random),
      shared_(options.batch_size * (dynamics.form.history + options.loss.horizon) >=
              kLeastSharedSamples),
      lanes_(Lanes(options.batch_size, dynamics.form.history + options.loss.horizon,
                   shared_ ? threads : 1)),
      weights_(options.loss, ErrorScales(dynamics, segments, options.loss.horizon, options.scaling),
               spreads),
      noise_(dynamics, options.loss.horizon),
      step_optimizer_(dynamics.step, options.optimizer),
      corrector_optimizer_(dynamics.corrector, options.optimizer),
      pruner_(dynamics, options.sparsity),
      by_step_(options.loss.horizon),
      by_channel_(dynamics.targets()) {
  dynamics.step.SetPrecision(options.precision);
  for (std::size_t first = 0; first < options_.batch_size; first += lanes_) {
    blocks_.push_back(std::make_unique<BlockLoss>(dynamics, lanes_, options.loss.horizon));
    step_passes_.push_back(&blocks_.back()->adjoint().step());
    corrector_passes_.push_back(&blocks_.back()->adjoint().corrector());
  }
}

Trainer::~Trainer() { dynamics_->step.SetPrecision(Precision::kFloat32); }

void Trainer::Resume(std::size_t update, double share) {
  updates_ = first_update_ = update;
  rate_share_ = share;
}

double Trainer::Progress() const {
  return static_cast<double>(updates_) /
         static_cast<double>(std::max<std::size_t>(options_.updates, 1));
}

double Trainer::Pace() const {
  if (!options_.anneal) return rate_share_;
  const auto total = static_cast<double>(options_.updates);
  const double warm_up = std::max(kWarmUpShare * total, kLeastWarmUpUpdates);
  return rate_share_ * std::min(1.0, static_cast<double>(updates_ - first_update_ + 1) / warm_up) *
         (1 - Progress());
}

double Trainer::MeasureLoss() {
  std::ranges::fill(by_step_, 0.0);
  std::ranges::fill(by_channel_, 0.0);
  for (const auto& block : blocks_) block->AddSquares(by_step_, by_channel_);
  for (double& sum : by_step_) sum /= static_cast<double>(options_.batch_size * by_channel_.size());
  for (double& sum : by_channel_) sum /= static_cast<double>(options_.batch_size * by_step_.size());
  return std::inner_product(by_step_.begin(), by_step_.end(), weights_.steps().begin(), 0.0);
}

void Trainer::Update(Team& whole_team) {
  Team& team = shared_ ? whole_team : alone_;
  const std::size_t history = dynamics_->form.history;
  const Batch batch = batches_.Next(UnrollSteps(options_, Progress()));
  const bool usual = batch.past == Past::kFull || batch.past == Past::kFirstLink;
  team.For(blocks_.size(), [&](std::size_t k, std::size_t /*worker*/) {
    Batch block = batch;
    block.windows =
        batch.windows.subspan(k * lanes_, std::min(lanes_, options_.batch_size - k * lanes_));
    blocks_[k]->Run(block, weights_, noise_.model(), options_.batch_size);
  });

  double scale = 1;
  if (weights_.adaptive() || history > 0) {
    const double loss = MeasureLoss();
    if (usual) {
      weights_.Update(by_step_, by_channel_);
      if (std::isfinite(loss)) usual_loss_ += kAveragingRate * (std::min(loss, 1e3) - usual_loss_);
    } else if (loss > usual_loss_) {
      // Short histories leave large errors that no model can remove. Weighing them as a
      // logarithmic loss would keeps their noise from drowning the rest.
      scale = usual_loss_ / loss;
    }
  }
  const double rate = options_.learning_rate * Pace();
  if (usual) noise_.Update(blocks_, Progress());
  if (options_.optimizer == Optimizer::kAdam && !options_.anneal && history == 0) {
    step_optimizer_.GatherAndApply(step_passes_, rate, options_.weight_decay, team);
  } else {
    ApplyClipped(rate, batch.past_rows, scale, team);
  }
  if (overflows_ > 0) batches_.BreakChain();
  ++updates_;
}

void Trainer::ApplyClipped(double rate, std::size_t past_rows, double scale, Team& team) {
  double square = step_optimizer_.Gather(step_passes_, team);
  if (past_rows > 1) square += corrector_optimizer_.Gather(corrector_passes_, team);
  double norm = scale * std::sqrt(square);
  overflows_ = std::isfinite(norm) ? 0 : overflows_ + 1;
  if (overflows_ > 0 || norm == 0) return;
  if (options_.anneal && usual_norm_ > 0 && norm > kClipMultiple * usual_norm_) {
    scale *= kClipMultiple * usual_norm_ / norm;
    norm = kClipMultiple * usual_norm_;
  }
  usual_norm_ += (usual_norm_ > 0 ? kAveragingRate : 1) * (norm - usual_norm_);
  // A short past leaves the state noisy. Without hidden state, that has nothing true to teach the
  // dynamics, and under feedback it teaches them to read the state from the actions.
  if (past_rows > dynamics_->form.history || dynamics_->form.hidden_state > 0) {
    pruner_.Mask(step_optimizer_.gradient());
    step_optimizer_.Apply(rate, options_.weight_decay, static_cast<float>(scale), team);
    pruner_.Shrink(rate);
  }
  if (past_rows > 1) corrector_optimizer_.Apply(rate, 0, static_cast<float>(scale), team);
}

}  // namespace farstep::internal
