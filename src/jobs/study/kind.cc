#include "jobs/study/kind.h"

#include <numeric>
#include <utility>

namespace farstep::internal {

Metric Curve(std::string name, std::vector<double> y, double first, std::string channel) {
  std::vector<double> x(y.size());
  std::iota(x.begin(), x.end(), first);
  return {std::move(name), std::move(y), std::move(x), std::move(channel)};
}

const JobKind& FindKind(const std::string& name) {
  static const std::vector<JobKind> kinds = {FitKind(), DataKind(), EstimatorKind(), PolicyKind()};
  Values names;
  for (const JobKind& kind : kinds) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw std::invalid_argument(
      fmt::format("kind is \"{}\". Give one of {}.", name, fmt::join(names, ", ")));
}

}  // namespace farstep::internal
