// Stochastic gradient training of one member.
#ifndef FARSTEP_TRAIN_TRAINER_H_
#define FARSTEP_TRAIN_TRAINER_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/team.h"
#include "data/windows.h"
#include "nn/optimizer.h"
#include "train/block_loss.h"
#include "train/loss_weights.h"
#include "train/noise_trainer.h"
#include "train/pruner.h"

namespace farstep::internal {

struct TrainOptions {
  LossOptions loss;
  Optimizer optimizer = Optimizer::kAdam;
  Precision precision = Precision::kFloat32;
  std::size_t batch_size = 32;
  std::size_t updates = 0;  // The length of the schedule.
  double learning_rate = 3e-4;
  double weight_decay = 0;
  double sparsity = 0;  // As Pruner has it. It needs `anneal`.
  // Warms the rate up and then takes it down to zero, and clips gradients to a few times their
  // usual norm. Windows cut short by a log's end count too. Otherwise training is plain, as in the
  // papers.
  bool anneal = false;
  bool scaling = true;  // Of states, actions and targets. Without it, all are in the user's units.
  bool operator==(const TrainOptions&) const = default;
};

inline constexpr std::size_t kVeryLongUnroll = 256;

// A long unroll of an untrained model has a wild gradient, so it starts short and grows as
// `progress` goes from 0 to 1.
[[nodiscard]] std::size_t UnrollSteps(const TrainOptions& options, double progress);

class Trainer {
 public:
  // `dynamics` changes in place. It and the logs must outlive the trainer, and `segments` must
  // have a window of its history and the loss horizon. `spreads` are those of Spreads().
  // `threads` is how many will share each update, which decides speed alone.
  Trainer(Dynamics& dynamics, const Segments& segments, const std::vector<double>& spreads,
          const TrainOptions& options, Random random, std::size_t threads);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // One update, on the next batch of windows. It allocates nothing under Adam.
  void Update(Team& whole_team);

  // Enters the schedule at `update`, with the rate scaled by `share` from there on.
  void Resume(std::size_t update, double share);

  // Whether the last several batches all overflowed. Such batches are skipped.
  [[nodiscard]] bool stuck() const { return overflows_ >= 5; }

 private:
  [[nodiscard]] double Progress() const;
  [[nodiscard]] double Pace() const;

  // Returns the batch's mean weighted square.
  double MeasureLoss();
  void ApplyClipped(double rate, std::size_t past_rows, double scale, Team& team);

  Dynamics* dynamics_;
  TrainOptions options_;
  Batches batches_;
  bool shared_;
  Team alone_{1};
  std::size_t lanes_;
  LossWeights weights_;
  NoiseTrainer noise_;
  NetworkOptimizer step_optimizer_;
  NetworkOptimizer corrector_optimizer_;
  Pruner pruner_;

  std::vector<std::unique_ptr<BlockLoss>> blocks_;
  std::vector<const BackwardPass*> step_passes_;
  std::vector<const BackwardPass*> corrector_passes_;
  std::vector<double> by_step_;
  std::vector<double> by_channel_;
  std::size_t updates_ = 0;
  std::size_t first_update_ = 0;
  std::size_t overflows_ = 0;
  double rate_share_ = 1;
  double usual_loss_ = 0;
  double usual_norm_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_TRAIN_TRAINER_H_
