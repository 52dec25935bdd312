// The settings that say where a job's episodes come from.
#ifndef FARSTEP_JOBS_STUDY_LOG_ORIGIN_H_
#define FARSTEP_JOBS_STUDY_LOG_ORIGIN_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/random.h"
#include "farstep/options.h"
#include "jobs/study/kind.h"

namespace farstep::internal {

enum class Role : std::uint8_t { kTraining, kValidation, kTest };

// The episodes of an agent's training, or those of its last policy.
enum class AgentLogs : std::uint8_t { kReplay, kPolicy };
constexpr auto Names(AgentLogs /*tag*/) {
  return std::to_array<std::string_view>({"replay", "policy"});
}

struct LogOrigin {
  // Throws std::invalid_argument for settings that do not go together.
  LogOrigin(const Settings& given, const JobContext& context);

  // The training data are those of `farstep simulate` with the same settings.
  [[nodiscard]] SimulateOptions Logging(Role role) const;
  [[nodiscard]] std::string SystemKey() const;
  [[nodiscard]] std::string AgentKey() const;
  [[nodiscard]] TrainPolicyOptions Learning() const;
  // For dealing episodes to the roles.
  [[nodiscard]] Random SplitDraws() const { return Random(loading.fit.seed).Fork(20); }

  Settings settings;
  Options loading;
  Options simulating;
  std::string system;
  std::optional<int> episodes;
  std::optional<int> test_episodes;
  int validation_episodes = 0;
  std::optional<int> test_steps;
  double added_noise = 0;
  std::optional<AgentLogs> agent;
};

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_LOG_ORIGIN_H_
