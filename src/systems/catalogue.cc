#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

#include "farstep/system.h"
#include "systems/pendulum.h"

namespace farstep {

std::unique_ptr<System> MakeSystem(const std::string& name, const GymFactory& gym) {
  if (name == "pendulum") return internal::MakePendulum();
  constexpr std::string_view kGym = "gym:";
  if (!name.starts_with(kGym)) {
    throw std::invalid_argument(fmt::format(
        "There is no system \"{}\". Give pendulum, or gym:ID for a Gymnasium environment.", name));
  }
  if (!gym) {
    throw std::runtime_error(
        "Gymnasium environments are run by farstep's Python package. Install it with the gym "
        "extra, as in pip install 'farstep[gym]', and use its farstep command.");
  }
  return gym(name.substr(kGym.size()));
}

}  // namespace farstep
