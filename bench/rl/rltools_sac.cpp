// Times RLtools' SAC on its own Pendulum, with the defaults of its Python package: 2 x 64, batch 100
// and 10,000 steps, without evaluation. peers.py compiles it against that package's headers.
#include <rl_tools/operations/cpu_mux.h>
// The order of these is RLtools' own.
#include <rl_tools/nn/optimizers/adam/instance/operations_generic.h>
#include <rl_tools/nn/operations_cpu_mux.h>
#include <rl_tools/nn/layers/sample_and_squash/operations_generic.h>
#include <rl_tools/rl/environments/pendulum/operations_cpu.h>
#include <rl_tools/nn_models/mlp/operations_generic.h>
#include <rl_tools/nn_models/sequential/operations_generic.h>
#include <rl_tools/nn/optimizers/adam/operations_generic.h>
#include <rl_tools/rl/algorithms/sac/loop/core/config.h>
#include <rl_tools/rl/algorithms/sac/loop/core/operations_generic.h>

#include <chrono>
#include <cstdio>
#include <memory>

namespace rlt = rl_tools;
namespace sac = rlt::rl::algorithms::sac;

using Device = rlt::devices::DEVICE_FACTORY<>;
static_assert(Device::DEVICE_ID == rlt::devices::DeviceId::CPU_OPENBLAS);
using Index = Device::index_t;
using Types = rlt::numeric_types::Policy<float>;
using Pendulum =
    rlt::rl::environments::Pendulum<rlt::rl::environments::pendulum::Specification<float, Index>>;

struct Parameters : sac::loop::core::DefaultParameters<Types, Index, Pendulum> {
  struct SAC_PARAMETERS : sac::DefaultParameters<Types, Index, Pendulum::ACTION_DIM> {
    static constexpr Index ACTOR_BATCH_SIZE = 100;
    static constexpr Index CRITIC_BATCH_SIZE = 100;
  };
};
using Config =
    sac::loop::core::Config<Types, Index, Device::SPEC::RANDOM::ENGINE<>, Pendulum, Parameters>;

int main() {
  Device device;
  const auto state = std::make_unique<Config::State<Config>>();
  const auto began = std::chrono::steady_clock::now();
  rlt::malloc(device, *state);
  rlt::init(device, *state, 0);
  while (!rlt::step(device, *state)) {
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  std::printf("%g\n", took.count());
}
