// The policy file. docs/policies.md describes the layout.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/files.h"
#include "model/archive.h"
#include "rl/filter.h"
#include "rl/policy_parts.h"

namespace farstep {
namespace {

using internal::Actor;
using internal::Require;

constexpr internal::FileKind kPolicyFile{"farstepP", 1, "policy",
                                         "the policy.farstep that train-policy wrote",
                                         "train the policy again"};

Actor ReadActor(internal::ByteReader& reader, const Schema& schema) {
  Require(!schema.action.empty(), "it has no actions");
  std::vector<int> hidden;
  reader.List(hidden);
  auto inputs = static_cast<double>(internal::StateSpace(schema).feature_size());
  double weights = 0;
  for (const int width : hidden) {
    Require(width > 0, "a size is out of range");
    weights += (std::exchange(inputs, width) + 1) * width;
  }
  weights += inputs * static_cast<double>(schema.action.size());
  Require(weights * sizeof(float) <= static_cast<double>(reader.rest.size()), "it ends early");
  Actor actor(schema, hidden);
  Actor::Transfer(reader, actor);
  Require(internal::AllFinite(actor.low) && internal::AllFinite(actor.high) &&
              std::ranges::equal(actor.low, actor.high, std::less_equal()),
          "an action's bounds are out of order");
  return actor;
}

}  // namespace

bool Policy::Recognizes(std::string_view bytes) { return bytes.starts_with(kPolicyFile.magic); }

std::string Policy::ToBytes() const {
  return Seal(kPolicyFile, [&](internal::ByteWriter& writer) {
    writer.Text(parts_->filter.ToBytes());
    writer.Text(parts_->description);
    writer.List(parts_->actor.network.shape().hidden);
    Actor::Transfer(writer, parts_->actor);
  });
}

Policy Policy::FromBytes(std::string_view bytes, const std::string& name) {
  std::shared_ptr<const internal::PolicyParts> parts;
  Unseal(kPolicyFile, bytes, name, [&](internal::ByteReader& reader) {
    std::string text;
    reader.Text(text);
    const Model filter = Model::FromBytes(text, name + ", filter");
    reader.Text(text);
    parts =
        std::make_shared<internal::PolicyParts>(filter, ReadActor(reader, filter.schema()), text);
  });
  return Policy(std::move(parts));
}

Policy Policy::Load(const std::filesystem::path& path) {
  return FromBytes(internal::ReadFile(path), path.string());
}

void Policy::Save(const std::filesystem::path& path) const {
  internal::WriteFileAtomically(path, ToBytes());
}

}  // namespace farstep
