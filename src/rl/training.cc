#include "rl/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>
#include <utility>

#include "data/statistics.h"
#include "rl/policy_parts.h"

namespace farstep::internal {
namespace {

enum class Stream : std::uint8_t { kAgent, kCollector, kImagination, kEvaluation };

Random Fork(const Random& random, Stream stream) {
  return random.Fork(static_cast<std::uint64_t>(stream));
}

std::size_t Capacity(const PolicyPlan& plan, std::span<const Episode> logs) {
  if (!plan.offline()) return std::min(*plan.buffer_size, *plan.steps);
  std::size_t steps = 0;
  for (const Episode& episode : logs) steps += episode.rows - 1;
  return steps;
}

double Mean(double sum, double count) { return count > 0 ? sum / count : std::nan(""); }

std::vector<Episode> EvenlySpaced(std::span<const Episode> episodes, std::size_t most) {
  const std::size_t count = std::min(episodes.size(), most);
  std::vector<Episode> kept;
  for (std::size_t k = 1; k <= count; ++k) {
    Episode& episode = kept.emplace_back(episodes[k * episodes.size() / count - 1]);
    if (episode.ending == Episode::Ending::kUnknown) episode.ending = Episode::Ending::kTimedOut;
  }
  return kept;
}

}  // namespace

Training::Training(const PolicyPlan& plan, const Model& model, System* system,
                   std::span<const Episode> logs, PolicyCheckpoint& checkpoint, Pacer& pacer)
    : plan_(&plan),
      model_(model),
      system_(system),
      logs_(logs),
      checkpoint_(&checkpoint),
      pacer_(&pacer),
      team_(plan.threads),
      random_(plan.seed),
      agent_(plan.MakeActor(model.schema()), plan.Sac(), Capacity(plan, logs),
             Fork(random_, Stream::kAgent)) {
  if (!plan.offline()) {
    collector_.emplace(*system, agent_, model, *plan.episode_steps, *plan.buffer_size,
                       Fork(random_, Stream::kCollector));
  }
  if (plan.imagines()) {
    imagination_.emplace(plan, agent_, team_, pacer, Fork(random_, Stream::kImagination));
  }
  const std::size_t width = model.schema().state.size();
  for (const Episode& episode : logs) {
    for (std::size_t row = 0; row < episode.rows; ++row) {
      agent_.moments.Add(&episode.states[row * width]);
    }
  }
  agent_.moments.Publish();
}

template <class Archive>
void Training::Transfer(Archive& archive) {
  Clock clock = clock_;
  clock.earlier_seconds += pacer_->seconds();
  archive.Plain(Archive::kReads ? clock_ : clock);
  archive.Plain(tally_);
  archive.Size(curve_, sizeof(double));
  for (CurvePoint& point : curve_) {
    for (std::size_t* count : {&point.step, &point.updates}) archive.Plain(*count);
    for (double* figure : {&point.seconds, &point.mean_return, &point.training_return,
                           &point.critic_error, &point.value, &point.entropy, &point.temperature,
                           &point.model_error, &point.imagined_reward, &point.imagined_steps}) {
      archive.Plain(*figure);
    }
    archive.List(point.returns);
  }
  agent_.moments.Transfer(archive);
  agent_.sac.Transfer(archive);
  if (imagination_) imagination_->Transfer(archive);
  if (!collector_) return;
  agent_.real.Transfer(archive);
  collector_->Transfer(archive);
}

void Training::Save() {
  // An update's losses show only what was wrong before it.
  const auto finite = [](float weight) { return std::isfinite(weight); };
  for (const Network* network : {&std::as_const(agent_.actor.network), agent_.sac.critics().data(),
                                 &agent_.sac.critics()[1]}) {
    if (!std::ranges::all_of(network->weights(), finite)) throw Diverged(clock_.step);
  }
  checkpoint_->Save(clock_.step, [&](ByteWriter& writer) { Transfer(writer); });
  saved_at_ = pacer_->seconds();
}

void Training::Resume() {
  if (!checkpoint_->Restore([&](ByteReader& reader) { Transfer(reader); })) return;
  notes_.push_back(fmt::format("It went on from a checkpoint at step {}.", clock_.step));
  if (!collector_) return;
  collector_->SetFilter(FilterModel());
  if (collector_->Restore()) return;
  notes_.emplace_back(
      "The system did not repeat the episode that was under way, so that episode ends there.");
}

const Model& Training::FilterModel() const {
  return imagination_ && imagination_->model() != nullptr ? *imagination_->model() : model_;
}

Policy Training::Current() const {
  return Snapshot(FilterModel(), agent_.actor,
                  fmt::format("{}, layers of {}, {} updates{}", Name(*plan_->algorithm),
                              fmt::join(plan_->hidden, ","), agent_.sac.updates(),
                              FilterModel().history() > 0 ? ", with a filter" : ""));
}

bool Training::Reached() const {
  return plan_->stop_return && !curve_.empty() && curve_.back().step == clock_.step &&
         curve_.back().mean_return >= *plan_->stop_return;
}

void Training::Announce() {
  std::string stage = clock_.step < plan_->warm_up_steps ? "warming up" : "learning";
  if (!curve_.empty() && !curve_.back().returns.empty()) {
    stage +=
        fmt::format("; return {:.4g} at step {}", curve_.back().mean_return, curve_.back().step);
  }
  pacer_->Set(std::move(stage), static_cast<double>(clock_.step) / *plan_->steps);
}

void Training::Evaluate() {
  const SacSums& sac = tally_.sac;
  const RolloutSums& rollouts = tally_.rollouts;
  CurvePoint point{.step = clock_.step,
                   .updates = agent_.sac.updates(),
                   .training_return = Mean(tally_.returns, tally_.episodes),
                   .critic_error = std::sqrt(Mean(sac.squared_error, sac.count)),
                   .value = Mean(sac.value, sac.count),
                   .entropy = -Mean(sac.log_density, sac.count),
                   .temperature = agent_.sac.temperature(),
                   .model_error = imagination_ ? imagination_->model_error() : std::nan(""),
                   .imagined_reward = Mean(rollouts.reward, rollouts.steps),
                   .imagined_steps = Mean(rollouts.steps, rollouts.rollouts)};
  if (plan_->evaluation_episodes > 0) {
    SimulateOptions trial{.episodes = plan_->evaluation_episodes,
                          .steps = plan_->episode_steps,
                          .seed = Fork(random_, Stream::kEvaluation).Bits()};
    trial.policy = Current().Drive(system_->info());
    trial.progress = [&](double /*fraction*/) { pacer_->Poll(); };
    for (const Episode& episode : Simulate(*system_, trial).episodes) {
      point.returns.push_back(Return(episode));
    }
  }
  point.mean_return = Mean(std::accumulate(point.returns.begin(), point.returns.end(), 0.0),
                           static_cast<double>(point.returns.size()));
  point.seconds = clock_.earlier_seconds + pacer_->seconds();
  curve_.push_back(std::move(point));
  clock_.diverged_rollouts += rollouts.diverged;
  tally_ = {};
  Announce();
  if (plan_->curve_grew) plan_->curve_grew(curve_);
}

void Training::PrepareRound() {
  if (collector_) {
    imagination_->Refit(model_.schema(), collector_->episodes(), collector_->dropped_steps(),
                        clock_.step);
    collector_->SetFilter(FilterModel());
  }
  imagination_->Imagine(collector_ ? collector_->episodes() : logs_, clock_.step, tally_.rollouts);
}

void Training::Step() {
  const std::size_t warm_up = plan_->warm_up_steps.value_or(0);
  const bool warming = clock_.step < warm_up;
  if (imagination_ && !warming && (clock_.step - warm_up) % *plan_->rollout_every == 0) {
    PrepareRound();
  }
  if (const auto total = collector_ ? collector_->Step(warming) : std::nullopt) {
    ++tally_.episodes;
    tally_.returns += *total;
  }
  for (int k = 0; !warming && k < plan_->updates_per_step.value_or(1); ++k) {
    const SacSums sums =
        agent_.sac.Update(agent_.real, imagination_ ? &imagination_->buffer() : nullptr, team_);
    if (!std::isfinite(sums.squared_error + sums.value)) throw Diverged(clock_.step);
    tally_.sac += sums;
  }
  ++clock_.step;
}

void Training::Learn() {
  constexpr std::size_t kStepsBetweenAnnouncements = 32;
  const std::size_t every = *plan_->evaluate_every;
  if (plan_->offline()) {
    pacer_->Set("learning the reward", 0);
    imagination_->Adopt(model_, logs_);
  }
  Announce();
  while (true) {
    const bool due = clock_.step / every > (curve_.empty() ? 0 : curve_.back().step / every);
    if (due && (!collector_ || collector_->between_episodes())) Evaluate();
    if (std::cmp_equal(clock_.step, *plan_->steps) || Reached()) return;
    if (clock_.step % kStepsBetweenAnnouncements == 0) Announce();
    pacer_->Poll();
    if (!plan_->checkpoint.empty() && pacer_->seconds() >= saved_at_ + plan_->checkpoint_every) {
      Save();
    }
    Step();
  }
}

PolicyResult Training::Run() {
  Resume();
  StopReason reason = StopReason::kFinished;
  try {
    Learn();
  } catch (const Stopped& stopped) {
    reason = stopped.reason;
  } catch (const Diverged&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (...) {
    // The system or a callback failed, which leaves the run whole.
    Save();
    throw;
  }
  // Before the last evaluation, which a longer run would not have made here.
  Save();
  const bool scored = !curve_.empty() && curve_.back().step == clock_.step;
  try {
    pacer_->LiftTimeLimit();
    if (!scored && reason != StopReason::kInterrupted) Evaluate();
  } catch (const Stopped& stopped) {
    reason = stopped.reason;
  }
  return Result(reason);
}

PolicyResult Training::Result(StopReason reason) const {
  PolicyResult result{.policy = Current(),
                      .algorithm = *plan_->algorithm,
                      .stop_reason = reason,
                      .steps = clock_.step,
                      .updates = agent_.sac.updates(),
                      .seconds = clock_.earlier_seconds + pacer_->seconds()};
  result.curve = curve_;
  result.settings = plan_->settings;
  result.notes = notes_;
  result.model = checkpoint_->fitted;
  if (plan_->algorithm == Algorithm::kMbpo && imagination_->model() != nullptr) {
    result.model = *imagination_->model();
  } else if (plan_->algorithm == Algorithm::kMbpo && reason == StopReason::kFinished) {
    result.notes.emplace_back(
        "No episode was longer than the history, so there was no model and nothing was imagined.");
  }
  if (plan_->replay > 0) {
    result.replay.schema = system_->info().schema;
    result.replay.schema.output = {"reward"};
    result.replay.episodes = EvenlySpaced(collector_->episodes(), plan_->replay);
    if (collector_->dropped_steps() > 0) {
      result.notes.push_back(
          fmt::format("The replay lacks the first {} steps, which had left the buffer.",
                      collector_->dropped_steps()));
    }
  }
  if (const double count = clock_.diverged_rollouts + tally_.rollouts.diverged; count > 0) {
    result.notes.push_back(
        fmt::format("{:.0f} imagined rollouts diverged, and ended there.", count));
  }
  if (Reached()) result.notes.emplace_back("It stopped on reaching stop_return.");
  return result;
}

}  // namespace farstep::internal
