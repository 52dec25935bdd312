// Runs the walk-through's model as a robot would. It links no file-format library.
#include <farstep/linearize.h>
#include <farstep/model.h>
#include <farstep/tracker.h>

#include <array>
#include <exception>
#include <iostream>

int main() try {
  const farstep::Model model = farstep::Model::Load("cart/model.farstep");
  const std::array measured = {0.5, 0.0};
  const std::array force = {0.0};

  // Observe and Step allocate nothing and take no lock.
  farstep::Tracker tracker(model);
  tracker.Observe(measured);
  for (int step = 0; step < 20; ++step) tracker.Step(force);
  std::cout << "position after 1 s: " << tracker.state()[0] << '\n';

  const farstep::Linearization linear = farstep::Linearize(model, measured, force);
  std::cout << "speed gained in a step, per unit of force: " << linear.b[1] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
