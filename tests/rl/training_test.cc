#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/files.h"
#include "data/statistics.h"
#include "model/ensemble.h"
#include "rl/fixtures.h"

namespace farstep::internal {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double MeanReturn(System& system, const Feedback& policy) {
  double sum = 0;
  for (const Episode& episode :
       Simulate(system, {.episodes = 40, .steps = 30, .seed = 99, .policy = policy}).episodes) {
    sum += Return(episode) / 40;
  }
  return sum;
}

// As a share of what a well-tuned PD controller with exact sensors returns. Doing nothing gets 0.7.
double Skill(System& system, const Policy& policy) {
  Cart exact;
  return MeanReturn(system, policy.Drive(system.info())) /
         MeanReturn(exact, [](std::span<const double> state, std::span<double> action) {
           action[0] = -10 * state[0] - 4 * state[1];
         });
}

Dataset RandomLogs(System& system) { return Simulate(system, {.episodes = 60, .steps = 30}); }

Model FitNamed(const Dataset& logs, ModelKind kind, int history, int hidden_state = 0) {
  FitOptions options{.horizon = 5, .history = history, .threads = 1};
  options.model = kind;
  if (kind == ModelKind::kLin) return Fit(logs, options).model;
  options.hidden = {16};
  options.hidden_state = hidden_state;
  options.optimizer = Optimizer::kSoap;
  options.loss_horizon = 4;
  options.epochs = 15;
  return Fit(logs, options).model;
}

TrainPolicyOptions Offline(int updates, const Model& model) {
  TrainPolicyOptions options = SmallAgent(updates);
  options.model = model;
  options.rollout_every = 250;
  options.rollouts = 500;
  return options;
}

TEST(TrainPolicyTest, SacLearnsWhateverTheOffset) {
  for (const double offset : {0.0, 5'300'000.0}) {
    Cart cart(offset);
    EXPECT_GT(Skill(cart, TrainPolicy(cart, SmallSac(2500)).policy), 0.97);
  }
}

TEST(TrainPolicyTest, MbpoLearnsFromFarFewerSteps) {
  Cart cart;
  EXPECT_LT(Skill(cart, TrainPolicy(cart, SmallSac(250)).policy), 0.9);
  const PolicyResult result = TrainPolicy(cart, SmallMbpo(250));
  EXPECT_GT(Skill(cart, result.policy), 0.96);
  EXPECT_EQ(result.model.value().ensemble().members.size(), 2);
}

TEST(TrainPolicyTest, LearnsOfflineWithEveryKindOfModel) {
  Cart cart;
  const Dataset logs = RandomLogs(cart);
  for (const Model& model :
       {FitNamed(logs, ModelKind::kLin, 0), FitNamed(logs, ModelKind::kPe, 0),
        FitNamed(logs, ModelKind::kDS, 0, 2), FitNamed(logs, ModelKind::kDe, 3, 2)}) {
    TrainPolicyOptions options = Offline(1500, model);
    options.real_share = 0;
    const std::size_t steps = cart.steps;
    const PolicyResult result = TrainPolicy(logs, nullptr, options);
    EXPECT_EQ(cart.steps, steps);
    EXPECT_TRUE(result.curve.back().returns.empty());
    EXPECT_GT(Skill(cart, result.policy), 0.96) << model.description();
  }
}

TEST(TrainPolicyTest, AFilterHelpsUnderSensorNoise) {
  // The speed can be told only from past positions.
  const std::unique_ptr<System> noisy =
      AddSensors(std::make_unique<Cart>(), {.sensor_noise = {0.05, 5}});
  const Dataset logs = Simulate(*noisy, {.episodes = 150, .steps = 30});
  const auto learn = [&](int history) {
    const Model model = FitNamed(logs, ModelKind::kD, history);
    return Policy::FromBytes(TrainPolicy(logs, nullptr, Offline(2000, model)).policy.ToBytes());
  };
  const Policy plain = learn(0);
  const Policy filtered = learn(8);
  EXPECT_FALSE(plain.filter());
  EXPECT_TRUE(filtered.filter());
  EXPECT_GT(Skill(*noisy, filtered), Skill(*noisy, plain) + 0.02);
}

TEST(TrainPolicyTest, ReportsTheLastReturnAndNotTheBest) {
  Cart cart;
  TrainPolicyOptions options = SmallSac(333);
  options.evaluate_every = 50;
  options.replay = 3;
  const PolicyResult result = TrainPolicy(cart, options);
  EXPECT_EQ(result.curve.back().step, 333);
  EXPECT_EQ(result.curve.back().returns.size(), 10);
  EXPECT_EQ(result.replay.episodes.size(), 3);
  // Evaluations have no say in the policy.
  options.evaluation_episodes = 0;
  EXPECT_EQ(TrainPolicy(cart, options).policy.ToBytes(), result.policy.ToBytes());
  options.evaluation_episodes = 10;
  options.stop_return = result.curve[0].mean_return;
  EXPECT_EQ(TrainPolicy(cart, options).steps, result.curve[0].step);
}

// Fails once, at a given step, as a robot's connection might.
class FailingCart : public Cart {
 public:
  explicit FailingCart(std::size_t failing_step) : failing_step_(failing_step) {}
  Transition Step(std::span<const double> action, std::span<double> state) override {
    if (steps == failing_step_) throw std::runtime_error("no connection");
    return Cart::Step(action, state);
  }

 private:
  std::size_t failing_step_;
};

class ResumeTest : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::remove(path); }
  void TearDown() override { SetUp(); }

  using Train = std::function<PolicyResult(System&, const TrainPolicyOptions&)>;

  void ExpectExact(TrainPolicyOptions options, const Train& train) {
    Cart cart;
    options.evaluate_every = 40;
    options.evaluation_episodes = 2;
    const PolicyResult straight = train(cart, options);
    options.checkpoint = path;
    options.threads = 2;
    TrainPolicyOptions shorter = options;
    shorter.time_limit = 0;
    EXPECT_EQ(train(cart, shorter).stop_reason, StopReason::kTimeLimit);
    shorter.time_limit.reset();
    shorter.steps = 117;
    static_cast<void>(train(cart, shorter));
    FailingCart failing(70);
    EXPECT_THROW(train(failing, options), std::runtime_error);
    Cart fresh;
    const PolicyResult resumed = train(fresh, options);
    EXPECT_EQ(resumed.policy.ToBytes(), straight.policy.ToBytes());
    EXPECT_THAT(resumed.notes, testing::Contains(HasSubstr("went on from a checkpoint")));
    ASSERT_EQ(resumed.curve.size(), straight.curve.size());
    for (std::size_t k = 0; k < straight.curve.size(); ++k) {
      EXPECT_EQ(resumed.curve[k].returns, straight.curve[k].returns);
      EXPECT_EQ(std::to_string(resumed.curve[k].value), std::to_string(straight.curve[k].value));
    }
  }

  const Train online = [](System& system, const auto& options) {
    return TrainPolicy(system, options);
  };
  const std::string path = testing::TempDir() + "farstep-resume-" + std::to_string(getpid());
};

TEST_F(ResumeTest, SacIsExactWithAFullBufferAndBfloat16) {
  TrainPolicyOptions options = SmallSac(300);
  options.buffer_size = 90;
  options.precision = Precision::kBfloat16;
  ExpectExact(options, online);
}

TEST_F(ResumeTest, MbpoIsExactWithAFilterAndGrowingRollouts) {
  TrainPolicyOptions options = SmallMbpo(260);
  options.updates_per_step = 1;
  options.refit_updates = 8;
  options.history = 3;
  options.loss_horizon = 3;
  options.beta = 0.5;
  options.penalty = 0.1;
  options.rollout_length = {1, 4};
  options.rollout_growth = {100, 250};
  ExpectExact(options, online);
}

TEST_F(ResumeTest, OfflineIsExact) {
  Cart cart;
  const Dataset logs = RandomLogs(cart);
  TrainPolicyOptions options = Offline(300, FitNamed(logs, ModelKind::kD, 2));
  options.rollout_every = 50;
  ExpectExact(options, [&](System& system, const TrainPolicyOptions& given) {
    return TrainPolicy(logs, &system, given);
  });
}

TEST_F(ResumeTest, RefusesAnotherRunsCheckpointAndLeavesIt) {
  Cart cart;
  TrainPolicyOptions options = SmallSac(125);
  options.checkpoint = path;
  static_cast<void>(TrainPolicy(cart, options));
  const std::string saved = ReadFile(path);
  const auto expect_refusal = [&](const TrainPolicyOptions& other, const char* message) {
    EXPECT_THAT([&] { return TrainPolicy(cart, other); },
                ThrowsMessage<std::exception>(HasSubstr(message)));
  };
  TrainPolicyOptions other = options;
  other.seed = 1;
  expect_refusal(other, R"(with "0" as seed, and now it is "1")");
  other = options;
  other.steps = 110;
  expect_refusal(other, "at step 125 already");
  EXPECT_EQ(ReadFile(path), saved);

  // Like a real machine, this one is not where it was.
  Cart moved(0.5);
  options.steps = 140;
  EXPECT_THAT(TrainPolicy(moved, options).notes, testing::Contains(HasSubstr("did not repeat")));
  WriteFileAtomically(path, saved.substr(0, saved.size() / 2));
  expect_refusal(options, "damaged or cut off");
  options.resume = false;
  EXPECT_EQ(TrainPolicy(cart, options).steps, 140);
}

TEST(TrainPolicyTest, RefusesBadOptionsBeforeAnyStep) {
  using Edit = std::function<void(TrainPolicyOptions&, SystemInfo&)>;
  const std::vector<std::pair<Edit, const char*>> mistakes = {
      {[](auto& o, auto&) { o.members = 3; }, "members does not apply to sac"},
      {[](auto& o, auto&) { o.discount = NAN; }, "discount is nan"},
      {[](auto& o, auto&) { o.hidden = {}; }, "hidden has 0 values"},
      {[](auto& o, auto&) { o.steps = 100; }, "nothing would be learned"},
      {[](auto& o, auto&) { o.target_entropy = 1; }, "target_entropy is 1"},
      {[](auto& o, auto&) { o.algorithm = Algorithm::kOffline; }, "Give offline with logs"},
      {[](auto& o, auto&) { o.action_high["u"] = 3; }, "within [-2, 2]"},
      {[](auto& o, auto&) { o.action_low["w"] = 0; }, R"(names "w")"},
      {[](auto&, auto& info) { info.action_high = {INFINITY}; }, "Give a finite action_low"},
      {[](auto&, auto& info) { info.rewarded = false; }, "has no reward"},
      {[](auto&, auto& info) { info.schema.disturbance = {"u"}; }, "disturbance"},
      {[](auto& o, auto&) { (o = SmallMbpo(200)).elites = 4; }, "elites is 4. Give 1 to 3"},
      {[](auto& o, auto&) { (o = SmallMbpo(200)).rollout_length = {1, 5}; }, "rollout_growth"},
      {[](auto& o, auto&) { (o = SmallMbpo(200)).rollouts = 2'000'000'000; }, "the limit is"},
  };
  for (const auto& [edit, message] : mistakes) {
    Cart cart;
    TrainPolicyOptions options = SmallSac(200);
    edit(options, cart.edit());
    EXPECT_THAT([&] { return TrainPolicy(cart, options); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
    EXPECT_EQ(cart.steps, 0);
  }
}

// Its reward overflows the critics, and it checks what it is given.
class LavishCart : public Cart {
  Transition Step(std::span<const double> action, std::span<double> state) override {
    EXPECT_TRUE(action[0] >= 0.5 && action[0] <= 2) << action[0];
    return {.reward = 1e36 * Cart::Step(action, state).reward};
  }
};

TEST(TrainPolicyTest, StopsOnDivergenceWithoutSendingABadAction) {
  LavishCart cart;
  TrainPolicyOptions options = SmallSac(500);
  options.action_low["*"] = 0.5;
  EXPECT_THAT([&] { return TrainPolicy(cart, options); },
              ThrowsMessage<std::runtime_error>(HasSubstr("diverged at step 100")));
}

}  // namespace
}  // namespace farstep::internal
