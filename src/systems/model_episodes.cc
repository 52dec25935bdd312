#include "farstep/model_episodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "data/checks.h"
#include "model/rollout.h"

namespace farstep {
namespace {

Dataset MatchedCopy(const Dataset& starts, Schema schema) {
  schema.output.clear();
  std::optional<Dataset> copy;
  Dataset matched = internal::MatchSchema(starts, schema, copy);
  internal::CheckDataset(matched);
  return matched;
}

}  // namespace

struct ModelEpisodes::Impl {
  Impl(Model imagined, const Dataset& starts, const ModelEpisodesOptions& options)
      : model(std::move(imagined)),
        logs(MatchedCopy(starts, model.schema())),
        past_rows(model.history() + 1),
        source(model.ensemble().members.front(), 1),
        states(options.count * model.schema().state.size()),
        outputs(options.count * model.schema().output.size()) {
    internal::Segments segments = internal::WholeEpisodes(logs);
    for (internal::Segment& segment : segments) {
      if (!options.start_anywhere) segment.rows = std::min(segment.rows, past_rows + 1);
    }
    windows.emplace(std::move(segments), past_rows, 1);
    rollouts.reserve(options.count);
    for (std::size_t k = 0; k < options.count; ++k) {
      rollouts.emplace_back(model.ensemble(), 1, options.propagation);
    }
  }

  void Publish(std::size_t episode) {
    const internal::Ensemble& ensemble = model.ensemble();
    const std::size_t n = ensemble.schema.state.size();
    const std::size_t o = ensemble.schema.output.size();
    std::copy_n(rollouts[episode].state(), n, states.data() + episode * n);
    std::copy_n(rollouts[episode].outputs(), o, outputs.data() + episode * o);
    ensemble.space().WrapLike(ensemble.lowest, ensemble.highest, states.data() + episode * n);
  }

  Model model;
  Dataset logs;
  std::size_t past_rows;
  std::optional<internal::WindowIndex> windows;
  internal::LogSource source;
  std::vector<internal::Rollout> rollouts;
  std::vector<double> states;
  std::vector<double> outputs;
};

ModelEpisodes::ModelEpisodes(const Model& model, const Dataset& starts,
                             const ModelEpisodesOptions& options)
    : impl_(std::make_unique<Impl>(model, starts, options)) {
  if (impl_->windows->size() == 0) {
    throw std::invalid_argument(
        fmt::format("ModelEpisodes: no log is long enough to start from. Give one of {} rows.",
                    impl_->past_rows + 1));
  }
  for (std::size_t episode = 0; episode < options.count; ++episode) Reset(episode, episode);
}

ModelEpisodes::ModelEpisodes(ModelEpisodes&&) noexcept = default;
ModelEpisodes& ModelEpisodes::operator=(ModelEpisodes&&) noexcept = default;
ModelEpisodes::~ModelEpisodes() = default;

void ModelEpisodes::Reset(std::size_t episode, std::uint64_t seed) {
  if (episode >= impl_->rollouts.size()) {
    throw std::invalid_argument(
        fmt::format("ModelEpisodes: there is no episode {}. Give one below {}.", episode,
                    impl_->rollouts.size()));
  }
  internal::Random random(seed);
  const internal::Window window = (*impl_->windows)[random.Below(impl_->windows->size())];
  internal::Rollout& rollout = impl_->rollouts[episode];
  impl_->source.Reset({&window, 1}, impl_->past_rows);
  Unroll(rollout, impl_->source, 0, [](std::size_t /*step*/) {});
  rollout.Seed(random.Bits(), 0);
  rollout.Average();
  impl_->Publish(episode);
}

void ModelEpisodes::Step(std::span<const double> actions) {
  const std::size_t count = impl_->rollouts.size();
  const std::size_t m = impl_->model.schema().action.size();
  if (actions.size() != count * m ||
      !std::ranges::all_of(actions, [](double value) { return std::isfinite(value); })) {
    throw std::invalid_argument(fmt::format(
        "ModelEpisodes: give {} finite actions for each of {} episodes. There are {} values.", m,
        count, actions.size()));
  }
  for (std::size_t episode = 0; episode < count; ++episode) {
    impl_->rollouts[episode].Step(actions.data() + episode * m);
    impl_->rollouts[episode].Propagate();
    impl_->Publish(episode);
  }
}

std::span<const double> ModelEpisodes::states() const { return impl_->states; }
std::span<const double> ModelEpisodes::outputs() const { return impl_->outputs; }

std::span<const double> ModelEpisodes::action_low() const {
  return std::span(impl_->model.ensemble().lowest).subspan(impl_->model.schema().state.size());
}

std::span<const double> ModelEpisodes::action_high() const {
  return std::span(impl_->model.ensemble().highest).subspan(impl_->model.schema().state.size());
}

}  // namespace farstep
