#include "train/run.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "train/work.h"

namespace farstep::internal {
namespace {

constexpr std::size_t kCheckpoints = 8;
// An error this many times the best so far is a divergence, and not noise or overfitting.
constexpr double kDivergedMultiple = 20;
constexpr double kRateAfterDivergence = 0.4;

bool Finite(const Dynamics& member) {
  const auto finite = [](float weight) { return std::isfinite(weight); };
  return std::ranges::all_of(member.step.weights(), finite) &&
         std::ranges::all_of(member.corrector.weights(), finite);
}

class Runner {
 public:
  Runner(const Task& task, Run& run, std::size_t threads)
      : task_(task),
        run_(run),
        threads_(threads),
        work_(UpdateWork(run.recipe, task.corpus.schema)),
        member_(run.member ? *run.member
                           : Initialize(run.recipe, task.corpus, run.random.Fork(0))) {}

  // Returns whether there is more to do.
  bool TrainHalf(Team& team, Monitor& monitor) {
    if (checkpoint_ == 0) Keep(run_.keep_best ? Validate(team) : run_.error);
    const std::size_t total = run_.recipe.training.updates;
    for (std::size_t k = 0; k < kCheckpoints / 2 && !monitor.stopped(); ++k) {
      const std::size_t end = total * ++checkpoint_ / kCheckpoints;
      for (; run_.updates < end && !monitor.stopped(); ++run_.updates) {
        if (!trainer_) StartTrainer();
        trainer_->Update(team);
        if (trainer_->stuck()) GoBack();
        monitor.Advance(work_);
      }
      Check(team);
    }
    return checkpoint_ < kCheckpoints && !monitor.stopped();
  }

  void Finish(Team& team) {
    if (run_.keep_best && run_.updates > 0) return;
    member_ = *run_.member;
    run_.error = Validate(team);
  }

 private:
  void StartTrainer() {
    const Segments& segments =
        run_.all_data ? task_.corpus.segments : task_.folds[run_.fold].training;
    trainer_ =
        std::make_unique<Trainer>(member_, segments, task_.corpus.spreads, run_.recipe.training,
                                  run_.random.Fork(run_.updates + 1), threads_);
    trainer_->Resume(run_.updates, rate_share_);
  }

  [[nodiscard]] Dynamics Snapshot() const {
    Dynamics copy = member_;
    copy.step.SetPrecision(Precision::kFloat32);
    return copy;
  }

  double Validate(Team& team) const {
    const Ensemble model = task_.Assemble({Snapshot()});
    return run_.all_data ? ValidationError(task_, task_.corpus.segments, model, team)
                         : ValidationError(task_, task_.folds[run_.fold], model, team);
  }

  void Keep(double error) {
    run_.member = Snapshot();
    run_.error = error;
    run_.best_updates = run_.updates;
  }

  void Check(Team& team) {
    const double error = run_.keep_best && Finite(member_) ? Validate(team) : run_.error;
    if (Finite(member_) && error <= run_.error) {
      Keep(error);
    } else if (!Finite(member_) || (error > kDivergedMultiple * run_.error && error > 1)) {
      GoBack();
    }
  }

  void GoBack() {
    trainer_.reset();
    member_ = *run_.member;
    rate_share_ *= kRateAfterDivergence;
  }

  const Task& task_;
  Run& run_;
  std::size_t threads_;
  double work_;
  Dynamics member_;
  std::unique_ptr<Trainer> trainer_;
  std::size_t checkpoint_ = 0;
  double rate_share_ = 1;
};

}  // namespace

void Train(const Task& task, std::vector<Run>& runs, Team& team, Monitor& monitor) {
  std::vector<std::unique_ptr<Runner>> runners(runs.size());
  std::vector<char> finished(runs.size());
  team.ForHalves(runs.size(), [&](std::size_t k) {
    if (finished[k] != 0) return;
    std::unique_ptr<Runner>& runner = runners[k];
    if (!runner)
      runner = std::make_unique<Runner>(task, runs[k], runs.size() == 1 ? team.size() : 1);
    if (runner->TrainHalf(team, monitor)) return;
    runner->Finish(team);
    runner.reset();
    finished[k] = 1;
  });
}

}  // namespace farstep::internal
