// Acting on the real system, and keeping its episodes.
#ifndef FARSTEP_RL_COLLECTOR_H_
#define FARSTEP_RL_COLLECTOR_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "farstep/system.h"
#include "model/archive.h"
#include "rl/agent.h"
#include "rl/filter.h"

namespace farstep::internal {

class Collector {
 public:
  // The system and the agent must outlive it. It keeps at least the newest `capacity` steps.
  Collector(System& system, Agent& agent, const Model& filter, std::size_t episode_steps,
            std::size_t capacity, Random random);

  // Takes one step, under a uniform action or one that the actor draws, and gives it to the agent.
  // Returns the episode's return if it ended. If the system throws, the step was not taken.
  std::optional<double> Step(bool uniform);
  void SetFilter(const Model& filter);

  // After a Transfer, brings the system back to where the open episode was, by its seed and its
  // actions. If the system does not repeat itself, it ends that episode and returns false.
  bool Restore();

  [[nodiscard]] bool between_episodes() const;
  // The last may be open. Their one output is the reward.
  [[nodiscard]] std::span<const Episode> episodes() const { return episodes_; }
  [[nodiscard]] std::size_t dropped_steps() const { return count_.dropped_steps; }

  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(count_);
    archive.Size(episodes_, sizeof(double));
    for (Episode& episode : episodes_) {
      archive.Text(episode.name);
      TransferEpisode(archive, schema_, episode);
    }
  }

 private:
  struct Count {
    std::size_t steps = 0;
    std::size_t episodes = 0;
    std::size_t dropped_steps = 0;
  };

  [[nodiscard]] std::uint64_t Seed(std::size_t episode) const;
  void Begin();
  void ChooseAction(bool uniform);
  void Record(Episode& episode, double reward);
  void DropOldEpisodes();

  System* system_;
  Schema schema_;
  Agent* agent_;
  std::size_t episode_steps_;
  std::size_t capacity_;
  Random random_;
  Filter filter_;
  ActorPass pass_;
  Count count_;
  std::vector<Episode> episodes_;
  std::vector<double> observation_;
  std::vector<double> estimate_;
  std::vector<double> action_;
  std::vector<float> scratch_;
};

}  // namespace farstep::internal

#endif  // FARSTEP_RL_COLLECTOR_H_
