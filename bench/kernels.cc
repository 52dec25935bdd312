// Times one workload through the trainer or the public prediction calls. kernels.py drives it.
//
// usage: kernels_bench train|predict PRECISION ACTIVATION GAUSSIAN MEMBERS STATES ACTIONS BATCH
//                      HORIZON WIDTH...
//        kernels_bench peak PRECISION
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "farstep/tracker.h"
#include "kernels/product.h"
#include "train/validator.h"

namespace farstep::internal {
namespace {

// As the peers are timed: the best of five blocks of 0.4 s, after a warm-up.
double SecondsPerCall(const std::function<void()>& run) {
  const auto block = [&](int calls) {
    const auto began = std::chrono::steady_clock::now();
    for (int k = 0; k < calls; ++k) run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() / calls;
  };
  run();
  const int calls = std::max(1, static_cast<int>(0.4 / block(1)));
  double best = block(calls);
  for (int k = 1; k < 5; ++k) best = std::min(best, block(calls));
  return best;
}

std::vector<double> Noise(std::size_t count, Random& random) {
  std::vector<double> values(count);
  for (double& value : values) value = random.Normal();
  return values;
}

Dataset NoiseLogs(std::size_t states, std::size_t actions, Random& random) {
  constexpr std::size_t kRows = 1000;
  Dataset data;
  for (std::size_t c = 0; c < states; ++c) data.schema.state.push_back(fmt::format("s{}", c));
  for (std::size_t c = 0; c < actions; ++c) data.schema.action.push_back(fmt::format("a{}", c));
  for (int k = 0; k < 10; ++k) {
    data.episodes.push_back({.rows = kRows,
                             .states = Noise(kRows * states, random),
                             .actions = Noise(kRows * actions, random)});
  }
  return data;
}

// Each update draws and gathers a fresh batch. Like the JAX peer, a call makes 20 of them.
double TimeTraining(std::vector<Dynamics>& members, const Corpus& corpus,
                    const TrainOptions& options) {
  constexpr int kUpdates = 20;
  Team team(0);
  std::vector<std::unique_ptr<Trainer>> trainers;
  trainers.reserve(members.size());
  for (Dynamics& member : members) {
    trainers.push_back(std::make_unique<Trainer>(member, corpus.segments, corpus.spreads, options,
                                                 Random(trainers.size()),
                                                 members.size() == 1 ? team.size() : 1));
  }
  const auto half = [&](std::size_t m) {
    for (int k = 0; k < kUpdates / 2; ++k) trainers[m]->Update(team);
  };
  return SecondsPerCall([&] { team.ForHalves(trainers.size(), half); }) / kUpdates;
}

double TimePrediction(const Model& model, std::size_t batch, std::size_t horizon, Random& random) {
  const std::vector<double> states = Noise(batch * model.schema().state.size(), random);
  const std::vector<double> actions = Noise(batch * horizon * model.schema().action.size(), random);
  if (batch * horizon > 1) {
    return SecondsPerCall(
        [&] { static_cast<void>(model.Predict({batch, 1, horizon, states, actions})); });
  }
  Tracker tracker(model);
  return SecondsPerCall([&] {
    tracker.Observe(states);
    tracker.Step(actions);
  });
}

// The seconds for an operation, when every core does nothing but multiply and add its registers.
double TimePeak([[maybe_unused]] bool bfloat16) {
#ifdef __x86_64__
#define FARSTEP_FOURTEEN(instruction, width)                                                     \
  asm volatile(".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13\n" instruction " %%" width "14, %%" width \
               "15, %%" width "\\r\n.endr" ::                                                    \
                   : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",     \
                     "xmm9", "xmm10", "xmm11", "xmm12", "xmm13")
  constexpr int kRounds = 1'000'000;
  const bool paired = bfloat16 && HasBfloat16();
  const bool wide = __builtin_cpu_supports("avx512f");
  Team team(0);
  const auto spin = [&](std::size_t /*task*/, std::size_t /*worker*/) {
    for (int k = 0; k < kRounds && paired; ++k) FARSTEP_FOURTEEN("vdpbf16ps", "zmm");
    for (int k = 0; k < kRounds && wide && !paired; ++k) FARSTEP_FOURTEEN("vfmadd231ps", "zmm");
    for (int k = 0; k < kRounds && !wide; ++k) FARSTEP_FOURTEEN("vfmadd231ps", "ymm");
  };
  const double operations = 14.0 * kRounds * (wide ? 32 : 16) * (paired ? 2 : 1) * team.size();
  return SecondsPerCall([&] { team.For(team.size(), spin); }) / operations;
#else
  return std::nan("");
#endif
}

double Time(const std::vector<std::string>& words) {
  if (words.at(0) == "peak") return TimePeak(words.at(1) == "bfloat16");
  const auto number = [&](std::size_t k) { return std::stoul(words.at(k)); };
  Recipe recipe{
      .form = {.activation = words.at(2) == "silu" ? Activation::kSilu : Activation::kRelu,
               .gaussian = number(3) == 1},
      .training = {
          .loss = {.horizon = number(8)},
          .precision = words.at(1) == "bfloat16" ? Precision::kBfloat16 : Precision::kFloat32,
          .batch_size = number(7)}};
  for (std::size_t k = 9; k < words.size(); ++k) recipe.form.hidden.push_back(std::stoi(words[k]));
  Random random(0);
  const Dataset data = NoiseLogs(number(5), number(6), random);
  const Task task{Corpus(data.schema, WholeEpisodes(data)), {}, 1, 0};
  std::vector<Dynamics> members;
  members.reserve(number(4));
  for (std::size_t m = 0; m < number(4); ++m) {
    members.push_back(Initialize(recipe, task.corpus, random.Fork(m)));
  }
  if (words.at(0) == "train") return TimeTraining(members, task.corpus, recipe.training);
  // As the planner does. A model that a user holds is always in float32.
  for (Dynamics& member : members) member.step.SetPrecision(recipe.training.precision);
  return TimePrediction(ToModel(task.Assemble(members)), number(7), number(8), random);
}

}  // namespace
}  // namespace farstep::internal

int main(int argc, char** argv) {
  try {
    fmt::print("{}\n", farstep::internal::Time({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
  }
}
