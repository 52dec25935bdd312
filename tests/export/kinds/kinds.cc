#include "export/kinds/kinds.h"

#include <cmath>

#include "farstep/evaluate.h"
#include "farstep/fit.h"
#include "support/logs.h"

namespace farstep::internal {
namespace {

const LogOptions kLengths{.lengths = std::vector<std::size_t>(6, 80)};

// Random weights that are large enough for every path to matter.
Model Drawn(const Dataset& logs, const std::vector<Form>& forms, bool independent = false) {
  const Task task = WholeTask(logs, 5);
  Random random(1);
  std::vector<Dynamics> members;
  for (const Form& form : forms) {
    Dynamics& member = members.emplace_back(Initialize({form}, task.corpus, random));
    member.step.Randomize(random, 0.1);
    member.corrector.Randomize(random, 0.5);
  }
  Ensemble ensemble = task.Assemble(members);
  ensemble.independent = independent;
  return ToModel(ensemble);
}

// Two quaternions with their columns interleaved, angles in [0, 2 pi) and unwrapped, a constant
// column, and no action.
Dataset TumblingLogs() {
  LogOptions options = kLengths;
  options.start = {1, 0, 0, 0.6, 0, 0, 0, 0.8, 6, 0, 9.81};
  return Simulate(
      {.state = {"w", "a", "x", "b", "y", "c", "z", "d", "heading", "wheel", "g"},
       .angles = {{"heading"}, {"wheel"}},
       .quaternions = {{"w", "x", "y", "z"}, {"d", "a", "b", "c"}}},
      [](Row x, const Row& /*action*/, Random& random) {
        for (const std::size_t first : {0, 1}) {
          double square = 0;
          for (std::size_t c = first; c < 8; c += 2) {
            square += std::pow(x[c] += 0.05 * random.Normal(), 2);
          }
          for (std::size_t c = first; c < 8; c += 2) x[c] /= std::sqrt(square);
        }
        x[8] = std::fmod(x[8] + random.Uniform(0.1, 0.3), 2 * M_PI);
        x[9] += random.Uniform(0.2, 0.4);
        return x;
      },
      options);
}

std::vector<Kind> MakeKinds() {
  const Dataset mixed = MixedLogs(kLengths);
  const Dataset plain = PendulumLogs(kLengths);
  std::vector<Kind> kinds;
  for (std::size_t k = 0; k < Names(ModelKind{}).size(); ++k) {
    FitOptions options{.horizon = 5, .threads = 1, .model = static_cast<ModelKind>(k)};
    if (options.model < ModelKind::kLin) {
      options.hidden = {8};
      options.epochs = 1;
    }
    if (Name(*options.model).find("PE") == 0 || Name(*options.model).find("DE") == 0)
      options.members = 2;
    const Dataset& logs = k % 3 == 0 ? plain : mixed;
    kinds.push_back({std::string(Name(*options.model)), logs, Fit(logs, options).model});
  }
  const auto add = [&](const char* name, const Dataset& logs, const std::vector<Form>& forms,
                       bool independent = false) {
    kinds.push_back({name, logs, Drawn(logs, forms, independent)});
  };
  // In the mixed logs p is channel 0, yaw is 4 and v is 5. The last two integrals need the first.
  const Form observer{.hidden = {7, 5},
                      .activation = Activation::kSilu,
                      .linear_path = true,
                      .hidden_state = 3,
                      .history = 4,
                      .corrector_hidden = {6},
                      .integrals = {{0, 5, 0.1}, {1, 5, 0.02}, {4, 0, 0.5}, {0, 5, -0.03}}};
  const Form linear{.linear_path = true, .hidden_state = 2, .history = 2};
  const Form cubic{.hidden = {5}, .activation = Activation::kCubic, .hidden_state = 1};
  const Form absolute{.hidden = {4, 4, 4},
                      .activation = Activation::kTanh,
                      .delta = false,
                      .gaussian = true,
                      .hidden_state = 1,
                      .history = 3};
  add("observer", mixed, {observer});
  add("linear-observer", plain, {linear});
  add("cubic", plain, {cubic});
  add("averaged", mixed, {observer, linear, cubic});
  add("independent", mixed, {observer, absolute, cubic}, true);
  add("tumbling", TumblingLogs(), {linear, absolute});
  kinds.push_back({"hold-last", mixed, HoldLast(kinds[1].model)});

  Ensemble saturated = Drawn(plain, {linear}).ensemble();
  Dynamics& member = saturated.members[0];
  const Layer& layer = member.step.layers().back();
  member.scaling.hidden_rate = {1, 1};
  member.step.weight(layer, layer.bias_row, 2) = 3;
  member.step.weight(layer, layer.bias_row, 3) = -3;
  kinds.push_back({"saturated", plain, ToModel(saturated)});
  return kinds;
}

}  // namespace

const std::vector<Kind>& EveryKind() {
  static const std::vector<Kind> kinds = MakeKinds();
  return kinds;
}

}  // namespace farstep::internal
