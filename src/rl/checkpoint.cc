#include "rl/checkpoint.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/files.h"

namespace farstep::internal {
namespace {

constexpr FileKind kCheckpointFile{"farstepR", 1, "checkpoint of train-policy", "another folder",
                                   "turn resume off to start afresh"};

template <class Archive, class Settings>
void TransferSettings(Archive& archive, Settings& settings) {
  archive.Size(settings, sizeof(std::uint64_t));
  for (auto& [name, value] : settings) {
    archive.Text(name);
    archive.Text(value);
  }
}

void CheckSame(const NamedSettings& saved, const PolicyPlan& plan) {
  std::map<std::string, std::string> then(saved.begin(), saved.end());
  std::map<std::string, std::string> now(plan.settings.begin(), plan.settings.end());
  for (const NamedSettings* settings : {&plan.settings, &saved}) {
    for (const auto& [name, value] : *settings) {
      if (then[name] == now[name]) continue;
      throw std::invalid_argument(
          fmt::format("\"{}\" is of a run where {} is \"{}\", and not \"{}\". Give the same "
                      "options, choose another folder, or turn resume off to replace that run.",
                      plan.checkpoint, name, then[name], now[name]));
    }
  }
}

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
  CheckSame(saved, plan);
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
