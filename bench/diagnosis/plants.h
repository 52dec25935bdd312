// The systems of the diagnosis benchmark. Time is in rows.
#ifndef FARSTEP_BENCH_DIAGNOSIS_PLANTS_H_
#define FARSTEP_BENCH_DIAGNOSIS_PLANTS_H_

#include <cstddef>
#include <string>
#include <vector>

namespace farstep::bench {

using Vector = std::vector<double>;

// Each has two actions. The first adds `gain` times itself to the slope of the state `driven`.
struct Plant {
  std::string name;
  Vector rest;
  std::size_t driven;
  double gain;
  // The rest of the slope, under the second action.
  void (*slope)(const double* x, double u, double* slope);
  // Found by simulation.
  Vector spread;
  double process_noise = 0;  // A step's, in spreads.
};

[[nodiscard]] std::vector<Plant> Plants();

}  // namespace farstep::bench

#endif  // FARSTEP_BENCH_DIAGNOSIS_PLANTS_H_
