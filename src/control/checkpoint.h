// The state of the learning loop between two episodes.
#ifndef FARSTEP_CONTROL_CHECKPOINT_H_
#define FARSTEP_CONTROL_CHECKPOINT_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "farstep/data.h"
#include "farstep/model.h"

namespace farstep::internal {

struct Checkpoint {
  // Replaces `path` atomically.
  void Save(const std::filesystem::path& path) const;
  // Takes the episodes and the model from `path`. Throws std::invalid_argument if that has other
  // settings, and std::runtime_error if it is damaged.
  void Resume(const std::filesystem::path& path);

  std::map<std::string, std::string> settings;
  Dataset logs;                // Its schema is not saved.
  std::optional<Model> model;  // That ran the last episode.
};

}  // namespace farstep::internal

#endif  // FARSTEP_CONTROL_CHECKPOINT_H_
