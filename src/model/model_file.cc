// The model file. docs/architecture.md describes the layout.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/files.h"
#include "farstep/model.h"
#include "model/archive.h"
#include "model/ensemble.h"

namespace farstep {
namespace {

using internal::BandTable;
using internal::ByteReader;
using internal::Dynamics;
using internal::Ensemble;
using internal::Form;
using internal::Require;
using nlohmann::json;

constexpr internal::FileKind kModelFile{
    {"farstep\0", 8}, 2, "model", "the model.farstep that fit wrote", "fit the model again"};

// Version 2 added the disturbances. A model without any stays open to older builds.
std::uint32_t VersionFor(const Schema& schema) {
  const auto marked = std::ranges::find_first_of(schema.action, schema.disturbance);
  return marked == schema.action.end() ? 1 : 2;
}

// Names are kept as bytes and not in the JSON, which could only hold valid UTF-8.
template <class Archive, class Owner>
void TransferText(Archive& archive, Owner& ensemble) {
  auto& schema = ensemble.schema;
  for (auto* names : {&schema.state, &schema.action, &schema.output}) {
    for (auto& name : *names) archive.Text(name);
  }
  for (auto& angle : schema.angles) archive.Text(angle.name);
  for (auto& quaternion : schema.quaternions) {
    for (auto& name : quaternion) archive.Text(name);
  }
  for (auto* text : {&schema.time, &schema.episode, &ensemble.description}) archive.Text(*text);
}

template <class Archive, class Member>
void TransferMember(Archive& archive, Member& member) {
  auto& s = member.scaling;
  for (auto* values :
       {&s.feature_center, &s.feature_gain, &s.action_center, &s.action_gain, &s.target_center,
        &s.target_scale, &s.innovation_scale, &s.hidden_rate, &s.origin, &member.sensor_variance}) {
    archive.Values(values->data(), values->size());
  }
  for (auto* network : {&member.step, &member.corrector}) TransferWeights(archive, *network);
}

json ToJson(const Form& form) {
  json integrals = json::array();
  for (const auto& [channel, source, gain] : form.integrals) {
    integrals.push_back({{"channel", channel}, {"source", source}, {"gain", gain}});
  }
  return {{"hidden", form.hidden},           {"activation", Name(form.activation)},
          {"linear_path", form.linear_path}, {"delta", form.delta},
          {"gaussian", form.gaussian},       {"hidden_state", form.hidden_state},
          {"history", form.history},         {"corrector_hidden", form.corrector_hidden},
          {"integrals", integrals}};
}

json Header(const Ensemble& ensemble) {
  const Schema& schema = ensemble.schema;
  json header = {{"states", schema.state.size()},
                 {"actions", schema.action.size()},
                 {"outputs", schema.output.size()},
                 {"angles_in_degrees", json::array()},
                 {"quaternions", schema.quaternions.size()},
                 {"step", schema.step ? json(*schema.step) : json()},
                 {"horizon", ensemble.horizon == kAllSteps ? json() : json(ensemble.horizon)},
                 {"independent", ensemble.independent},
                 {"members", json::array()},
                 {"bands", json::array()}};
  for (std::size_t c = 0; c < schema.action.size(); ++c) {
    if (std::ranges::count(schema.disturbance, schema.action[c]) > 0)
      header["disturbances"].push_back(c);
  }
  for (const Angle& angle : schema.angles) header["angles_in_degrees"].push_back(angle.degrees);
  for (const Dynamics& member : ensemble.members) header["members"].push_back(ToJson(member.form));
  for (const BandTable& table : ensemble.bands) {
    header["bands"].push_back({{"past_rows", table.past_rows}, {"steps", table.steps}});
  }
  return header;
}

// Sizes are checked against the bytes that are left before anything is allocated for them.
std::size_t Count(const json& value, std::size_t least, std::size_t most) {
  Require(value.is_number_unsigned() && value.get<std::size_t>() >= least &&
              value.get<std::size_t>() <= most,
          "a size is out of range");
  return value.get<std::size_t>();
}

std::vector<int> Widths(const json& list, std::size_t inputs, std::size_t outputs,
                        std::size_t most_weights) {
  std::vector<int> widths;
  double weights = 0;
  for (const json& width : list) {
    widths.push_back(static_cast<int>(Count(width, 1, 1 << 24)));
    weights += static_cast<double>(std::exchange(inputs, widths.back()) + 1) * widths.back();
  }
  weights += static_cast<double>(inputs) * static_cast<double>(outputs);
  Require(weights <= static_cast<double>(most_weights), "a network is larger than the file");
  return widths;
}

Form ReadForm(const json& header, const Schema& schema, std::size_t bytes_left) {
  const internal::StateSpace space(schema);
  const std::size_t channels = space.tangent_size();
  const std::size_t floats = bytes_left / sizeof(float);
  Form form{.linear_path = header.at("linear_path").get<bool>(),
            .delta = header.at("delta").get<bool>(),
            .gaussian = header.at("gaussian").get<bool>(),
            .hidden_state = Count(header.at("hidden_state"), 0, floats),
            .history = Count(header.at("history"), 0, kAllSteps - 1)};
  const std::size_t inputs = space.feature_size() + form.hidden_state + schema.action.size();
  const std::size_t outputs = channels + form.hidden_state + schema.output.size();
  form.hidden = Widths(header.at("hidden"), inputs, outputs, floats);
  if (form.linear_path) Widths(json::array(), inputs, outputs, floats);
  if (form.history > 0) {
    Widths(json::array(), 2 * channels, channels + form.hidden_state, floats);
    form.corrector_hidden = Widths(header.at("corrector_hidden"), channels + form.hidden_state,
                                   channels + form.hidden_state, floats);
  }
  const auto names = Names(Activation{});
  const auto* name = std::ranges::find(names, header.at("activation").get<std::string>());
  Require(name != names.end(), "an activation is unknown");
  form.activation = static_cast<Activation>(name - names.begin());
  for (const json& integral : header.at("integrals")) {
    form.integrals.push_back({Count(integral.at("channel"), 0, channels - 1),
                              Count(integral.at("source"), 0, channels - 1),
                              integral.at("gain").get<double>()});
  }
  return form;
}

Ensemble ReadBody(ByteReader& reader) {
  std::string text;
  reader.Text(text);
  const json header = json::parse(text);
  const std::size_t most = reader.rest.size() / sizeof(double);
  Ensemble ensemble;
  Schema& schema = ensemble.schema;
  schema.state.resize(Count(header.at("states"), 1, most));
  schema.action.resize(Count(header.at("actions"), 0, most));
  schema.output.resize(Count(header.at("outputs"), 0, most));
  schema.quaternions.resize(Count(header.at("quaternions"), 0, most));
  for (const json& degrees : header.at("angles_in_degrees")) {
    schema.angles.push_back({.degrees = degrees.get<bool>()});
  }
  if (!header.at("step").is_null()) schema.step = header.at("step").get<double>();
  const json& horizon = header.at("horizon");
  ensemble.horizon = horizon.is_null() ? kAllSteps : static_cast<int>(Count(horizon, 1, kAllSteps));
  ensemble.independent = header.at("independent").get<bool>();
  TransferText(reader, ensemble);
  Require(std::set(schema.state.begin(), schema.state.end()).size() == schema.state.size(),
          "a state is named twice");
  std::size_t least = 0;
  for (const json& place : header.value("disturbances", json::array())) {
    least = Count(place, least, most) + 1;
    Require(least <= schema.action.size(), "a disturbance is not among the actions");
    schema.disturbance.push_back(schema.action[least - 1]);
  }

  for (auto* range : {&ensemble.lowest, &ensemble.highest}) {
    range->resize(schema.state.size() + schema.action.size());
    reader.Values(range->data(), range->size());
  }
  for (const json& member : header.at("members")) {
    TransferMember(reader, ensemble.members.emplace_back(
                               schema, ReadForm(member, schema, reader.rest.size())));
  }
  Require(!ensemble.members.empty(), "it has no members");
  for (const json& entry : header.at("bands")) {
    BandTable table{Count(entry.at("past_rows"), 1, ensemble.bands.empty() ? 1 : kAllSteps),
                    Count(entry.at("steps"), 1, most / schema.state.size())};
    table.widths.resize(table.steps * schema.state.size());
    reader.Values(table.widths.data(), table.widths.size());
    ensemble.bands.push_back(std::move(table));
  }
  return ensemble;
}

}  // namespace

std::string Model::ToBytes() const {
  internal::FileKind kind = kModelFile;
  kind.version = VersionFor(schema());
  return Seal(kind, [&](internal::ByteWriter& body) {
    body.Text(Header(*ensemble_).dump());
    TransferText(body, *ensemble_);
    for (const auto* range : {&ensemble_->lowest, &ensemble_->highest}) {
      body.Values(range->data(), range->size());
    }
    for (const Dynamics& member : ensemble_->members) TransferMember(body, member);
    for (const BandTable& table : ensemble_->bands) {
      body.Values(table.widths.data(), table.widths.size());
    }
  });
}

Model Model::FromBytes(std::string_view bytes, const std::string& name) {
  std::shared_ptr<const Ensemble> ensemble;
  Unseal(kModelFile, bytes, name, [&](ByteReader& body) {
    try {
      ensemble = std::make_shared<Ensemble>(ReadBody(body));
    } catch (const json::exception& error) {
      throw std::invalid_argument(error.what());
    }
    Require(body.version == VersionFor(ensemble->schema), "its version does not match its content");
  });
  return Model(std::move(ensemble));
}

Model Model::Load(const std::filesystem::path& path) {
  return FromBytes(internal::ReadFile(path), path.string());
}

void Model::Save(const std::filesystem::path& path) const {
  internal::WriteFileAtomically(path, ToBytes());
}

}  // namespace farstep
