#include "train/pruner.h"

#include "support/logs.h"
#include "train/trainer.h"

namespace farstep::internal {
namespace {

Model Trained(const Dataset& data, bool affine, double sparsity) {
  const Task task = WholeTask(data);
  const Recipe recipe{
      .form = {.hidden = {16}, .activation = Activation::kSilu, .linear_path = true},
      .affine = affine,
      .training = {.optimizer = Optimizer::kSoap,
                   .updates = 500,
                   .learning_rate = 1e-2,
                   .sparsity = sparsity,
                   .anneal = true}};
  Dynamics member = Initialize(recipe, task.corpus, Random(0));
  Team team(1);
  Trainer trainer(member, task.corpus.segments, task.corpus.spreads, recipe.training, Random(1), 1);
  for (std::size_t k = 0; k < recipe.training.updates; ++k) trainer.Update(team);
  return ToModel(task.Assemble({member}));
}

double Next(const Model& model, double x, double u) {
  return model.Predict({1, 1, 1, Row{x}, Row{u}}).states[0];
}

TEST(PrunerTest, AnAffineMemberIsRightFarBeyondTheLoggedActions) {
  const Dataset data =
      Simulate({.state = {"x"}, .action = {"u"}}, [](const Row& x, const Row& u, Random&) {
        return Row{x[0] - 0.5 * std::tanh(2 * x[0]) + 0.5 * u[0]};
      });
  const Model model = Trained(data, /*affine=*/true, 0);
  EXPECT_TRUE(IsAffine(model.ensemble().members[0]));
  EXPECT_NEAR(Next(model, 0.3, 20), 0.3 - 0.5 * std::tanh(0.6) + 10, 0.05);
  EXPECT_FALSE(IsAffine(Trained(data, /*affine=*/false, 0).ensemble().members[0]));
}

TEST(PrunerTest, SparsityRemovesMostWeightsThatALinearPlantDoesNotNeed) {
  const Dataset data = FirstOrderLogs({.sensor_noise = 0.02});
  const auto used = [](const Model& model) {
    const Network& network = model.ensemble().members[0].step;
    const Layer& first = network.layers().front();
    return std::ranges::count_if(
        std::span(network.weights()).subspan(first.offset, first.bias_row * first.stride),
        [](float weight) { return std::abs(weight) > 0.02; });
  };
  const Model sparse = Trained(data, /*affine=*/false, 0.3);
  EXPECT_LT(3 * used(sparse), used(Trained(data, /*affine=*/false, 0)));
  EXPECT_NEAR(Next(sparse, 1, 1), 1.4, 0.02);
}

}  // namespace
}  // namespace farstep::internal
