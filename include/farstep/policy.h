// A trained policy: saving, loading, running and exporting.
#ifndef FARSTEP_POLICY_H_
#define FARSTEP_POLICY_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/export.h"
#include "farstep/model.h"
#include "farstep/system.h"

namespace farstep {
namespace internal {
struct PolicyParts;
}  // namespace internal

// Immutable, cheap to copy, and safe to share between threads.
class Policy {
 public:
  explicit Policy(std::shared_ptr<const internal::PolicyParts> parts);

  // A damaged, cut-off or newer file throws std::runtime_error. `name` is used in messages.
  [[nodiscard]] static Policy Load(const std::filesystem::path& path);
  [[nodiscard]] static Policy FromBytes(std::string_view bytes, const std::string& name = "policy");
  // Whether the bytes start as those of a policy do, and not of a model, say.
  [[nodiscard]] static bool Recognizes(std::string_view bytes);
  // Replaces `path` atomically.
  void Save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string ToBytes() const;

  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] const std::string& description() const;
  [[nodiscard]] std::span<const double> action_low() const;
  [[nodiscard]] std::span<const double> action_high() const;
  // The model through whose filter it sees the state, if any.
  [[nodiscard]] std::optional<Model> filter() const;

  // For SimulateOptions::policy. Columns are matched by name, or by position if they have no name
  // in common; other columns or another rate throw std::invalid_argument. With a seed it explores,
  // differently in each episode.
  [[nodiscard]] Feedback Drive(const SystemInfo& system,
                               std::optional<std::uint64_t> exploration_seed = {}) const;

  [[nodiscard]] const internal::PolicyParts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const internal::PolicyParts> parts_;
};

// Runs a policy row by row, and holds the state of its filter. Act allocates nothing and takes no
// lock. A runner belongs to one thread, and a copy goes on from the same state.
class PolicyRunner {
 public:
  // With a seed, actions are drawn as they were in training. Otherwise each is the median.
  explicit PolicyRunner(const Policy& policy, std::optional<std::uint64_t> exploration_seed = {});
  PolicyRunner(const PolicyRunner& other);
  PolicyRunner& operator=(const PolicyRunner& other);
  ~PolicyRunner();

  // Forgets all rows seen. Call it before each episode.
  void Reset();
  // The action for the state measured now, within the bounds, and valid until the next call. A
  // state that is not finite throws std::invalid_argument, and changes nothing.
  std::span<const double> Act(std::span<const double> state);
  // Tells the filter that this action was applied in place of the last one.
  void Override(std::span<const double> action);

  // What the last action was chosen for: the filtered state, or else the measured one.
  [[nodiscard]] std::span<const double> state() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// As for a model. docs/export.md describes the files.
[[nodiscard]] std::vector<NamedFile> Export(const Policy& policy,
                                            const ExportOptions& options = {});

}  // namespace farstep

#endif  // FARSTEP_POLICY_H_
