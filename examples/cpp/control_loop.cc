// Steers the walk-through's cart with its model, as a robot would. It links no file-format library.
#include <farstep/controller.h>

#include <array>
#include <cmath>
#include <exception>
#include <iostream>

namespace {

// Stands for the machine, whose motor acts on each command one step late.
class Machine {
 public:
  [[nodiscard]] std::array<double, 2> Measure() const { return {position_, speed_}; }

  void Command(double force) {
    speed_ += kStep * (4 * force_ - 2 * position_ - std::pow(position_, 3) - 0.5 * speed_);
    position_ += kStep * speed_;
    force_ = force;
  }

 private:
  static constexpr double kStep = 0.05;
  double position_ = -0.5;
  double speed_ = 0;
  double force_ = 0;
};

}  // namespace

int main() try {
  const farstep::Model model = farstep::Model::Load("cart/model.farstep");
  farstep::ControllerOptions options;
  options.target = {{"position", 0.5}};
  options.weight = {{"speed", 0.02}};
  options.action_rate = {{"force", 0.3}};
  options.horizon_seconds = 1;
  options.deadline = 0.04;
  options.delay = 1;
  farstep::Controller controller(model, options);

  Machine machine;
  for (int step = 0; step < 100; ++step) {
    // Act allocates nothing and takes no lock.
    const farstep::Decision decision = controller.Act(machine.Measure());
    if (decision.plan.empty()) std::cerr << "fallback: " << Name(decision.status) << '\n';
    machine.Command(decision.action[0]);
  }
  std::cout << "position after 5 s: " << machine.Measure()[0] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
