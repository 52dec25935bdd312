// Logs a system of your own, fits a model to it, and saves the model and its C export in cart/.
#include <farstep/export.h>
#include <farstep/fit.h>
#include <farstep/jobs.h>
#include <farstep/report.h>
#include <farstep/system.h>

#include <cmath>
#include <exception>
#include <iostream>

namespace {

// A mass on a spring that stiffens.
class Cart : public farstep::System {
 public:
  [[nodiscard]] const farstep::SystemInfo& info() const override { return info_; }

  void Reset(std::uint64_t seed, std::span<double> state) override {
    state[0] = position_ = std::sin(static_cast<double>(seed % 1000));
    state[1] = speed_ = 0;
  }

  farstep::Transition Step(std::span<const double> force, std::span<double> state) override {
    speed_ += kStep * (4 * force[0] - 2 * position_ - std::pow(position_, 3) - 0.5 * speed_);
    position_ += kStep * speed_;
    state[0] = position_;
    state[1] = speed_;
    return {.reward = -position_ * position_};
  }

 private:
  static constexpr double kStep = 0.05;
  farstep::SystemInfo info_{
      "cart", {.state = {"position", "speed"}, .action = {"force"}, .step = kStep}, {-1}, {1}};
  double position_ = 0;
  double speed_ = 0;
};

}  // namespace

int main() try {
  Cart cart;
  // For logs in files: farstep::Load({"logs/"}, {.state = {"position", "speed"}, ...}).
  const farstep::Dataset data = farstep::Simulate(cart, {.episodes = 30, .steps = 100});

  // Without `model` and the options after it, Fit searches for the best model.
  const farstep::FitResult result = farstep::Fit(data, {.horizon = 30,
                                                        .model = farstep::ModelKind::kD,
                                                        .hidden = {{32}},
                                                        .activation = farstep::Activation::kSilu,
                                                        .epochs = 40,
                                                        .learning_rate = 3e-3,
                                                        .loss_horizon = 5});
  std::cout << farstep::Verdict(result);
  farstep::SaveFit(result, "cart");
  farstep::SaveFiles(farstep::Export(result.model, {.name = "cart"}), "cart");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
