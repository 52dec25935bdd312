// Episodes imagined by a learned model, as an environment for reinforcement learning needs them.
#ifndef FARSTEP_MODEL_EPISODES_H_
#define FARSTEP_MODEL_EPISODES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "farstep/data.h"
#include "farstep/model.h"

namespace farstep {

struct ModelEpisodesOptions {
  std::size_t count = 1;
  Propagation propagation = Propagation::kExpectation;
  bool start_anywhere = false;  // At any row of the logs, and not only where an episode begins.
};

// Episodes that run side by side, and restart one at a time. It belongs to one thread.
class ModelEpisodes {
 public:
  // Keeps a copy of `starts`. Throws std::invalid_argument if they lack the model's columns, or if
  // none is longer than its history and one step.
  ModelEpisodes(const Model& model, const Dataset& starts,
                const ModelEpisodesOptions& options = {});
  ModelEpisodes(ModelEpisodes&&) noexcept;
  ModelEpisodes& operator=(ModelEpisodes&&) noexcept;
  ~ModelEpisodes();

  // Starts an episode from logged rows, as many as the model's history takes. The seed decides
  // which, and the samples that follow.
  void Reset(std::size_t episode, std::uint64_t seed);
  // Moves every episode one row ahead, under `actions` of [count][actions]. One that diverges
  // holds values that are not finite until it is reset.
  void Step(std::span<const double> actions);

  [[nodiscard]] std::span<const double> states() const;   // [count][states]
  [[nodiscard]] std::span<const double> outputs() const;  // [count][outputs], of the last step.
  // The range of each action in the model's training data.
  [[nodiscard]] std::span<const double> action_low() const;
  [[nodiscard]] std::span<const double> action_high() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace farstep

#endif  // FARSTEP_MODEL_EPISODES_H_
