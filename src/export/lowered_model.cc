#include "export/lowered_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "export/lowered_member.h"
#include "export/lowered_space.h"

namespace farstep::internal {
namespace {

// A value for each member.
struct States {
  std::vector<Value> logged;
  std::vector<Value> hidden;

  void Add(MemberState state) {
    logged.push_back(state.logged);
    hidden.push_back(state.hidden);
  }
  [[nodiscard]] MemberState operator[](std::size_t m) const { return {logged[m], hidden[m]}; }
  [[nodiscard]] Value Joined() const { return Join({Join(logged), Join(hidden)}); }
};

struct Stepped {
  States own;     // As each member predicts.
  States merged;  // What a forecast goes on from.
  Value mean;
  Value outputs;
};

std::size_t HiddenSize(const Ensemble& model) {
  std::size_t size = 0;
  for (const Dynamics& member : model.members) size += member.form.hidden_state;
  return size;
}

// Splits a vector of `copies` logged parts, each `width` long, and then the hidden states.
States Split(const Ensemble& model, Value x, std::size_t copies, std::size_t width) {
  States states;
  std::size_t hidden = copies * width;
  for (const Dynamics& member : model.members) {
    states.Add({Slice(x, states.logged.size() % copies * width, width),
                Slice(x, hidden, member.form.hidden_state)});
    hidden += member.form.hidden_state;
  }
  return states;
}

Stepped StepMembers(const Ensemble& model, const States& states, Value action) {
  Stepped stepped;
  const std::size_t count = model.members.size();
  for (std::size_t m = 0; m < count; ++m) {
    const auto [next, outputs] = LowerStep(model.members[m], states[m], action);
    stepped.own.Add(next);
    stepped.outputs = m == 0 ? outputs : stepped.outputs + outputs;
  }
  if (count > 1) stepped.outputs = stepped.outputs / static_cast<double>(count);
  stepped.mean = LoweredSpace(model.space()).Mean(stepped.own.logged);
  stepped.merged = stepped.own;
  if (!model.independent) std::ranges::fill(stepped.merged.logged, stepped.mean);
  return stepped;
}

void NameCoordinates(std::size_t copies, LoweredModel& lowered) {
  const Ensemble& model = *lowered.ensemble;
  const auto add = [&](std::size_t m, std::size_t among, const std::string& name) {
    lowered.coordinates.push_back(among > 1 ? fmt::format("member{}/{}", m, name) : name);
  };
  lowered.measurements = LoweredSpace(model.space()).ChannelNames();
  for (std::size_t m = 0; m < copies; ++m) {
    for (const std::string& name : lowered.measurements) add(m, copies, name);
  }
  for (std::size_t m = 0; m < model.members.size(); ++m) {
    for (std::size_t k = 0; k < model.members[m].form.hidden_state; ++k) {
      add(m, model.members.size(), fmt::format("hidden[{}]", k));
    }
  }
  std::ranges::copy(model.schema.output, std::back_inserter(lowered.measurements));
}

// Steps from x ⊞ offset, where the offset is an input that stays at zero.
void LowerLocal(const Port& x, const Port& action, States states, LoweredModel& lowered) {
  const Ensemble& model = *lowered.ensemble;
  const LoweredSpace space(model.space());
  const std::size_t copies = model.independent ? model.members.size() : 1;
  NameCoordinates(copies, lowered);
  const Value offset = Input(lowered.program, lowered.coordinates.size());
  const States offsets = Split(model, offset, copies, model.space().tangent_size());
  for (std::size_t m = 0; m < model.members.size(); ++m) {
    states.logged[m] = space.Plus(states.logged[m], offsets.logged[m]);
    states.hidden[m] = states.hidden[m] + offsets.hidden[m];
  }
  const Stepped stepped = StepMembers(model, states, action.value);
  const Value mean = space.Mean(states.logged);
  const auto moved = [&](Value state) { return space.Minus(state, Apply(Op::kFreeze, {state})); };
  std::vector<Value> drifts;
  std::vector<Value> results;
  for (std::size_t m = 0; m < copies; ++m) {
    drifts.push_back(space.Minus(stepped.merged.logged[m], copies > 1 ? states.logged[m] : mean));
    results.push_back(moved(stepped.merged.logged[m]));
  }
  const Value hidden = Join(stepped.merged.hidden);
  drifts.push_back(hidden - Join(states.hidden));
  results.insert(results.end(), {hidden, moved(mean), stepped.outputs});
  lowered.local = {"local", {x, action}, {{"drift", Join(drifts)}}};
  lowered.local_derivative = Differentiate(results, {offset, action.value});
}

}  // namespace

LoweredModel::LoweredModel(const Ensemble& model) : ensemble(&model) {
  const LoweredSpace space(model.space());
  const std::size_t count = model.members.size();
  const std::size_t width = model.space().size();
  const Port x{"x", Input(program, count * width + HiddenSize(model))};
  const Port action{"action", Input(program, model.schema.action.size())};
  const Port observation{"observation", Input(program, width)};
  const Port row{"row", Input(program, 1), true};
  const auto wrapped = [&](Value state) {
    return space.WrapLike(model.lowest, model.highest, state);
  };

  const States states = Split(model, x.value, count, width);
  const Stepped stepped = StepMembers(model, states, action.value);
  States started;
  States corrected;
  for (std::size_t m = 0; m < count; ++m) {
    started.Add(LowerStart(model.members[m], observation.value));
    corrected.Add(LowerCorrection(model.members[m], stepped.own[m], observation.value, row.value));
  }
  const Port next{"next_x", stepped.merged.Joined()};
  start = {"start", {observation}, {{"x", started.Joined()}}};
  update = {"update",
            {x, action, observation, row},
            {{"next_x", corrected.Joined()}, {"state", wrapped(space.Mean(corrected.logged))}}};
  step = {
      "step", {x, action}, {next, {"state", wrapped(stepped.mean)}, {"outputs", stepped.outputs}}};
  system = {"jacobians",
            {x, action},
            {next, {"y", Join({wrapped(space.Mean(states.logged)), stepped.outputs})}}};
  system_derivative = Differentiate(system.results(), {x.value, action.value});
  LowerLocal(x, action, states, *this);
}

}  // namespace farstep::internal
