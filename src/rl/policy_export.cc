// The actor as operations, beside its filter's. actor.h has the equations.
#include <numeric>
#include <vector>

#include "export/lowered_member.h"
#include "export/lowered_space.h"
#include "export/package.h"
#include "rl/policy_parts.h"

namespace farstep {
namespace internal {
namespace {

std::vector<double> Widened(const std::vector<float>& values) {
  return {values.begin(), values.end()};
}

Function LowerActor(const Actor& actor, Program& program) {
  const InputScale& scale = actor.scale;
  const Port state{"state", Input(program, scale.space.size())};
  const Value features = LoweredSpace(scale.space).Features(state.value) - scale.origin;
  const Value inputs = Clamp<double>((features - Widened(scale.shift)) * Widened(scale.gain),
                                     -kInputBound, kInputBound);
  const Value unit = Apply(Op::kTanh, {LowerNetwork(actor.network, inputs, actor.low.size())});
  std::vector<double> middles;
  std::vector<double> reaches;
  for (std::size_t k = 0; k < actor.low.size(); ++k) {
    middles.push_back(std::midpoint(actor.low[k], actor.high[k]));
    reaches.push_back(actor.high[k] - middles.back());
  }
  return {"act", {state}, {{"action", Clamp(middles + reaches * unit, actor.low, actor.high)}}};
}

}  // namespace
}  // namespace internal

std::vector<NamedFile> Export(const Policy& policy, const ExportOptions& options) {
  internal::LoweredModel lowered(policy.parts().filter.ensemble());
  const internal::Function act = internal::LowerActor(policy.parts().actor, lowered.program);
  internal::Package package{"policy", lowered.ensemble};
  if (policy.filter()) {
    package.x_size = lowered.update.inputs[0].value.size();
    package.entries = FilterEntries(lowered);
  }
  package.entries.push_back(
      {&act, policy.filter() ? "The action for a state: the first observation, and then each "
                               "update's estimate."
                             : "The action for an observed state."});
  return PackageFiles(package, options);
}

}  // namespace farstep
