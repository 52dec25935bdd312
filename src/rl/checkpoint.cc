#include "rl/checkpoint.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "base/files.h"

namespace farstep::internal {
namespace {

constexpr FileKind kCheckpointFile{"farstepR", 1, "checkpoint of train-policy", "another folder",
                                   "turn resume off to start afresh"};

}  // namespace

PolicyCheckpoint::PolicyCheckpoint(const PolicyPlan& plan) : plan_(&plan) {
  if (!plan.resume || plan.checkpoint.empty() || !std::filesystem::exists(plan.checkpoint)) return;
  bytes_ = ReadFile(plan.checkpoint);
  NamedSettings saved;
  std::size_t step = 0;
  Unseal(kCheckpointFile, *bytes_, plan.checkpoint, [&](ByteReader& reader) {
    step = ReadHeader(reader, saved);
    reader.rest = {};
  });
  CheckSameSettings(saved, plan.settings, plan.checkpoint,
                    "another folder as out, or turn resume off to replace that run");
  if (std::cmp_less_equal(step, *plan.steps)) return;
  throw std::invalid_argument(
      fmt::format("steps is {}, but \"{}\" is at step {} already. Give at least that, choose "
                  "another folder, or turn resume off to replace that run.",
                  *plan.steps, plan.checkpoint, step));
}

std::size_t PolicyCheckpoint::ReadHeader(ByteReader& reader, NamedSettings& settings) {
  TransferSettings(reader, settings);
  std::size_t step = 0;
  reader.Plain(step);
  std::string model;
  reader.Text(model);
  if (!model.empty()) fitted = Model::FromBytes(model, plan_->checkpoint);
  return step;
}

bool PolicyCheckpoint::Restore(const std::function<void(ByteReader&)>& read) {
  if (!bytes_) return false;
  Unseal(kCheckpointFile, *bytes_, plan_->checkpoint, [&](ByteReader& reader) {
    NamedSettings saved;
    ReadHeader(reader, saved);
    read(reader);
  });
  bytes_.reset();
  return true;
}

void PolicyCheckpoint::Save(std::size_t step, const std::function<void(ByteWriter&)>& write) const {
  if (plan_->checkpoint.empty()) return;
  const std::string bytes = Seal(kCheckpointFile, [&](ByteWriter& writer) {
    TransferSettings(writer, plan_->settings);
    writer.Plain(step);
    writer.Text(fitted ? fitted->ToBytes() : "");
    write(writer);
  });
  const std::filesystem::path path = plan_->checkpoint;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  WriteFileAtomically(path, bytes);
}

}  // namespace farstep::internal
